<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" tiledversion="1.10.2" name="tall" tilewidth="16" tileheight="32" tilecount="4" columns="4">
 <image source="tall.png" width="64" height="32"/>
 <tile id="0" type="pillar">
  <properties>
   <property name="opaque" type="bool" value="true"/>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="1" type="brazier">
  <properties>
   <property name="light" type="color" value="#ffff8a38"/>
   <property name="light.flicker" type="float" value="0.2"/>
   <property name="light.intensity" type="float" value="0.8"/>
   <property name="light.radius" type="float" value="112"/>
   <property name="solid" type="bool" value="true"/>
  </properties>
  <animation>
   <frame tileid="1" duration="120"/>
   <frame tileid="2" duration="120"/>
   <frame tileid="3" duration="120"/>
  </animation>
 </tile>
</tileset>
