<?xml version="1.0" encoding="utf-8"?>
<benchmark>
  <entries>
    <entry category="Pilot" eid="Id1" size="2">
      <modifiedtripleset>
        <mtriple>Mira_Holt | birthPlace | Velm</mtriple>
        <mtriple>Velm | country | Zorvia</mtriple>
      </modifiedtripleset>
      <lex lid="Id1">Mira Holt was born in Velm, Zorvia.</lex>
    </entry>
  </entries>
</benchmark>
