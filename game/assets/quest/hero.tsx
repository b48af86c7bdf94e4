<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="hero" tilewidth="80" tileheight="56" tilecount="20" columns="10" objectalignment="bottom">
 <tileoffset x="0" y="3"/>
 <image source="hero.png" width="800" height="112"/>
 <tile id="0">
  <properties>
   <property name="name" value="idle"/>
  </properties>
  <objectgroup draworder="index" id="2">
   <object id="1" x="31" y="16" width="18" height="37"/>
  </objectgroup>
  <animation>
   <frame tileid="0" duration="220"/>
   <frame tileid="1" duration="220"/>
   <frame tileid="2" duration="220"/>
   <frame tileid="3" duration="220"/>
  </animation>
 </tile>
 <tile id="4">
  <properties>
   <property name="name" value="run"/>
  </properties>
  <animation>
   <frame tileid="4" duration="62"/>
   <frame tileid="5" duration="62"/>
   <frame tileid="6" duration="62"/>
   <frame tileid="7" duration="62"/>
   <frame tileid="8" duration="62"/>
   <frame tileid="9" duration="62"/>
   <frame tileid="10" duration="62"/>
   <frame tileid="11" duration="62"/>
  </animation>
 </tile>
 <tile id="12">
  <properties>
   <property name="name" value="rise"/>
  </properties>
 </tile>
 <tile id="13">
  <properties>
   <property name="name" value="drop"/>
  </properties>
 </tile>
 <tile id="14">
  <properties>
   <property name="name" value="hurt"/>
  </properties>
  <animation>
   <frame tileid="14" duration="300"/>
  </animation>
 </tile>
 <tile id="15">
  <properties>
   <property name="name" value="spin"/>
  </properties>
  <animation>
   <frame tileid="15" duration="35"/>
   <frame tileid="16" duration="70"/>
   <frame tileid="17" duration="70"/>
   <frame tileid="18" duration="70"/>
   <frame tileid="19" duration="70"/>
  </animation>
 </tile>
 <tile id="16">
  <objectgroup draworder="index" id="2">
   <object id="1" name="strike" x="4" y="20" width="72" height="31"/>
  </objectgroup>
 </tile>
 <tile id="17">
  <objectgroup draworder="index" id="2">
   <object id="1" name="strike" x="4" y="20" width="72" height="31"/>
  </objectgroup>
 </tile>
 <tile id="18">
  <objectgroup draworder="index" id="2">
   <object id="1" name="strike" x="4" y="20" width="72" height="31"/>
  </objectgroup>
 </tile>
</tileset>
