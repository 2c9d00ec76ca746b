<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" tiledversion="1.10.2" name="things" tilewidth="16" tileheight="16" tilecount="42" columns="7">
 <image source="../art/things.png" width="112" height="96"/>
 <tile id="0" type="slime"/>
 <tile id="7" type="bat"/>
 <tile id="14" type="cultist"/>
 <tile id="21" type="crystal"/>
 <tile id="28" type="coin"/>
 <tile id="32" type="heart"/>
 <tile id="35" type="ember"/>
 <tile id="37" type="stairs"/>
</tileset>
