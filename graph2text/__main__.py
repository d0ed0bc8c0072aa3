from graph2text.cli import main

main()
