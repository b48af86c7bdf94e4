<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="menus" tilewidth="16" tileheight="16" tilecount="9" columns="0">
 <grid orientation="orthogonal" width="1" height="1"/>
 <tile id="0" type="set">
  <properties>
   <property name="name" value="choose-previous"/>
   <property name="to" value="(map.choice - 1) % map.buttons"/>
   <property name="variable" value="map.choice"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="1" type="set">
  <properties>
   <property name="name" value="choose-next"/>
   <property name="to" value="(map.choice + 1) % map.buttons"/>
   <property name="variable" value="map.choice"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="2" type="set">
  <properties>
   <property name="name" value="choose-me"/>
   <property name="to" value="self.number"/>
   <property name="variable" value="map.choice"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="3" type="condition">
  <properties>
   <property name="else" value="show-plain"/>
   <property name="if" value="map.choice == self.number"/>
   <property name="name" value="light"/>
   <property name="then" value="show-chosen"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="4" type="animate">
  <properties>
   <property name="animation" value="chosen"/>
   <property name="name" value="show-chosen"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="5" type="animate">
  <properties>
   <property name="animation" value="plain"/>
   <property name="name" value="show-plain"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="6" type="condition">
  <properties>
   <property name="if" value="map.choice == self.number"/>
   <property name="name" value="confirm"/>
   <property name="then" value="activate"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="7" type="activate">
  <properties>
   <property name="name" value="activate"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="8" type="quit">
  <properties>
   <property name="name" value="quit"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
</tileset>
