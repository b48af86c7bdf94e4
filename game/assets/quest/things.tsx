<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="things" tilewidth="56" tileheight="56" tilecount="32" columns="8" objectalignment="bottom">
 <tileoffset x="0" y="2"/>
 <image source="things.png" width="448" height="224"/>
 <tile id="0">
  <objectgroup draworder="index" id="2">
   <object id="1" name="coin" x="19" y="29" width="18" height="18"/>
  </objectgroup>
  <animation>
   <frame tileid="0" duration="100"/>
   <frame tileid="1" duration="100"/>
   <frame tileid="2" duration="100"/>
   <frame tileid="3" duration="100"/>
   <frame tileid="4" duration="100"/>
   <frame tileid="5" duration="100"/>
  </animation>
 </tile>
 <tile id="6">
  <properties>
   <property name="name" value="heart"/>
  </properties>
  <objectgroup draworder="index" id="2">
   <object id="1" name="heart" x="19" y="30" width="18" height="16"/>
  </objectgroup>
 </tile>
 <tile id="7">
  <properties>
   <property name="name" value="heart-empty"/>
  </properties>
 </tile>
 <tile id="8" type="actor">
  <properties>
   <property name="name" value="sparkle"/>
   <property name="on_spawn" value="sparkle-out"/>
  </properties>
  <animation>
   <frame tileid="8" duration="65"/>
   <frame tileid="9" duration="65"/>
   <frame tileid="10" duration="65"/>
   <frame tileid="11" duration="65"/>
  </animation>
 </tile>
 <tile id="12">
  <objectgroup draworder="index" id="2">
   <object id="1" x="16" y="38" width="24" height="16"/>
   <object id="2" name="hurt" x="12" y="36" width="36" height="16"/>
  </objectgroup>
  <animation>
   <frame tileid="12" duration="130"/>
   <frame tileid="13" duration="130"/>
   <frame tileid="14" duration="130"/>
   <frame tileid="15" duration="130"/>
  </animation>
 </tile>
 <tile id="16">
  <properties>
   <property name="name" value="sit"/>
  </properties>
  <objectgroup draworder="index" id="2">
   <object id="1" x="17" y="34" width="22" height="20"/>
   <object id="2" name="hurt" x="17" y="35" width="22" height="18"/>
  </objectgroup>
  <animation>
   <frame tileid="16" duration="300"/>
   <frame tileid="17" duration="300"/>
  </animation>
 </tile>
 <tile id="18">
  <properties>
   <property name="name" value="leap"/>
  </properties>
 </tile>
 <tile id="19">
  <objectgroup draworder="index" id="2">
   <object id="1" name="hurt" x="16" y="31" width="28" height="12"/>
  </objectgroup>
  <animation>
   <frame tileid="19" duration="95"/>
   <frame tileid="20" duration="95"/>
   <frame tileid="21" duration="95"/>
   <frame tileid="22" duration="95"/>
  </animation>
 </tile>
 <tile id="23">
  <objectgroup draworder="index" id="2">
   <object id="1" name="goal" x="22" y="-160" width="12" height="214"/>
  </objectgroup>
 </tile>
 <tile id="24">
  <objectgroup draworder="index" id="2">
   <object id="1" name="flag" x="22" y="-100" width="12" height="154"/>
  </objectgroup>
 </tile>
 <tile id="25">
  <properties>
   <property name="name" value="flag"/>
  </properties>
  <animation>
   <frame tileid="25" duration="130"/>
   <frame tileid="26" duration="130"/>
   <frame tileid="27" duration="130"/>
   <frame tileid="28" duration="130"/>
  </animation>
 </tile>
</tileset>
