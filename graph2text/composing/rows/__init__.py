"""A table's row, told as what it is.

a thing with a name     Velm Central (code VC) is a library at 4 Mill Lane, Velm.
a thing with none       This female patient has a BMI of 27.9.
a record                A routine inspection of business 41 on 2 June 2012 had a score of 100.
a name at a time        In 1957, Zorvia had a population of 900.
an observation          For the food Pork in Zorvia in 2018, the consumption was 10.51.
"""
