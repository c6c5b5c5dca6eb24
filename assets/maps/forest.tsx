<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="forest" tilewidth="64" tileheight="64"
         tilecount="18" columns="6">
 <image source="forest.png" width="384" height="192"/>
 <tile id="10"><animation><frame tileid="10" duration="450"/><frame tileid="11" duration="450"/><frame tileid="7" duration="450"/><frame tileid="7" duration="450"/></animation></tile>
</tileset>
