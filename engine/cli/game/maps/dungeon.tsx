<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" tiledversion="1.10.2" name="dungeon" tilewidth="16" tileheight="16" tilecount="24" columns="8">
 <image source="dungeon.png" width="128" height="48"/>
 <tile id="6" type="water">
  <properties>
   <property name="cost" type="float" value="2"/>
   <property name="speed" type="float" value="0.6"/>
  </properties>
  <animation>
   <frame tileid="6" duration="500"/>
   <frame tileid="7" duration="500"/>
  </animation>
 </tile>
 <tile id="8" type="wall">
  <properties>
   <property name="opaque" type="bool" value="true"/>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="9" type="wall_face">
  <properties>
   <property name="opaque" type="bool" value="true"/>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="10" type="banner">
  <properties>
   <property name="opaque" type="bool" value="true"/>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="16" type="wall_torch">
  <properties>
   <property name="light" type="color" value="#ffff9a48"/>
   <property name="light.flicker" type="float" value="0.2"/>
   <property name="light.intensity" type="float" value="0.8"/>
   <property name="light.radius" type="float" value="104"/>
   <property name="opaque" type="bool" value="true"/>
   <property name="solid" type="bool" value="true"/>
  </properties>
  <animation>
   <frame tileid="16" duration="130"/>
   <frame tileid="17" duration="130"/>
   <frame tileid="18" duration="130"/>
  </animation>
 </tile>
 <tile id="19" type="cold_torch">
  <properties>
   <property name="light" type="color" value="#ff48b0ff"/>
   <property name="light.flicker" type="float" value="0.2"/>
   <property name="light.intensity" type="float" value="0.8"/>
   <property name="light.radius" type="float" value="104"/>
   <property name="opaque" type="bool" value="true"/>
   <property name="solid" type="bool" value="true"/>
  </properties>
  <animation>
   <frame tileid="19" duration="130"/>
   <frame tileid="20" duration="130"/>
   <frame tileid="21" duration="130"/>
  </animation>
 </tile>
</tileset>
