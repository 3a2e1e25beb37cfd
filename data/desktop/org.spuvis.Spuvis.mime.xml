<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <!-- Every processor's assembly ends in .s, so this type goes by mnemonics that only the SPU has. -->
  <mime-type type="text/x-spu-asm">
    <comment>SPU assembly source</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.spu.s"/>
    <magic priority="40">
      <match type="string" offset="0:4096" value="\tlqd"/>
      <match type="string" offset="0:4096" value="\tstqd"/>
      <match type="string" offset="0:4096" value="\tshufb"/>
      <match type="string" offset="0:4096" value="\thbrr"/>
      <match type="string" offset="0:4096" value="\ \ lqd\ "/>
      <match type="string" offset="0:4096" value="\ \ stqd\ "/>
      <match type="string" offset="0:4096" value="\ \ shufb\ "/>
      <match type="string" offset="0:4096" value="\ \ hbrr\ "/>
    </magic>
  </mime-type>
  <mime-type type="application/x-spu-elf">
    <comment>SPU program</comment>
    <magic priority="80">
      <match type="string" offset="0" value="\177ELF\001\002">
        <match type="big16" offset="18" value="23"/>
      </match>
    </magic>
  </mime-type>
</mime-info>
