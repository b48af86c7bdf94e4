<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="button" tilewidth="208" tileheight="32" tilecount="2" columns="1" objectalignment="center">
 <image source="button.png" width="208" height="64"/>
 <tile id="0">
  <properties>
   <property name="name" value="plain"/>
  </properties>
 </tile>
 <tile id="1">
  <properties>
   <property name="name" value="chosen"/>
  </properties>
 </tile>
</tileset>
