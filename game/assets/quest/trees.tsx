<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="trees" tilewidth="160" tileheight="176" tilecount="3" columns="3" objectalignment="bottom">
 <tileoffset x="0" y="3"/>
 <image source="trees.png" width="480" height="176"/>
</tileset>
