<?xml version="1.0" encoding="UTF-8"?>
<schemalist>
  <!-- The values are those of AdwColorScheme. -->
  <enum id="org.spuvis.Spuvis.Style">
    <value nick="default" value="0"/>
    <value nick="light" value="1"/>
    <value nick="dark" value="4"/>
  </enum>
  <!-- The values are those of SpuView. -->
  <enum id="org.spuvis.Spuvis.View">
    <value nick="straight" value="0"/>
    <value nick="steady" value="1"/>
  </enum>
  <schema id="org.spuvis.Spuvis" path="/org/spuvis/Spuvis/">
    <key name="style" enum="org.spuvis.Spuvis.Style">
      <default>'default'</default>
      <summary>Light, dark, or as the desktop has it</summary>
    </key>
    <key name="window-width" type="i">
      <default>1560</default>
      <summary>Width of the window</summary>
    </key>
    <key name="window-height" type="i">
      <default>920</default>
      <summary>Height of the window</summary>
    </key>
    <key name="window-maximized" type="b">
      <default>false</default>
      <summary>Whether the window is maximized</summary>
    </key>
    <key name="recent-files" type="aay">
      <default>[]</default>
      <summary>Files opened lately, the newest first</summary>
    </key>
    <key name="show-source" type="b">
      <default>true</default>
      <summary>Whether a wide window shows the source</summary>
    </key>
    <key name="view" enum="org.spuvis.Spuvis.View">
      <default>'straight'</default>
      <summary>The view that a file opens in</summary>
    </key>
    <key name="cpu" type="s">
      <choices>
        <choice value="cell"/>
        <choice value="edp"/>
      </choices>
      <default>'cell'</default>
      <summary>The processor that a file opens with</summary>
    </key>
    <key name="timeline" type="b">
      <default>false</default>
      <summary>Whether the diagram has a row per instruction</summary>
    </key>
    <key name="critical-path" type="b">
      <default>false</default>
      <summary>Whether the critical path is highlighted</summary>
    </key>
    <key name="addresses" type="b">
      <default>false</default>
      <summary>Whether the diagram shows addresses and words</summary>
    </key>
    <key name="compiled-lines" type="b">
      <default>true</default>
      <summary>Whether the diagram shows C files and lines</summary>
    </key>
    <key name="fold-calls" type="b">
      <default>true</default>
      <summary>Whether a macro call is one row</summary>
    </key>
    <key name="zoom" type="d">
      <range min="0.25" max="4.0"/>
      <default>1.0</default>
      <summary>Zoom of the diagram</summary>
    </key>
    <key name="include-folders" type="as">
      <default>[]</default>
      <summary>Folders searched for included files</summary>
    </key>
    <key name="compiler" type="s">
      <default>''</default>
      <summary>The SPU's C compiler; if empty, one is sought</summary>
    </key>
    <key name="defines" type="as">
      <default>[]</default>
      <summary>Names defined for the assembler and preprocessor</summary>
    </key>
  </schema>
</schemalist>
