<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="rules" tilewidth="16" tileheight="16" tilecount="84" columns="0">
 <grid orientation="orthogonal" width="1" height="1"/>
 <tile id="0" type="condition">
  <properties>
   <property name="if" value="health &lt;= 0"/>
   <property name="name" value="begin"/>
   <property name="then" value="fill-health"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="1" type="set">
  <properties>
   <property name="name" value="fill-health"/>
   <property name="to" value="3"/>
   <property name="variable" value="health"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="2" type="load_map">
  <properties>
   <property name="file" type="file" value="pause.tmx"/>
   <property name="how" propertytype="load_map_how" value="push"/>
   <property name="name" value="pause"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="3" type="fall">
  <properties>
   <property name="name" value="weigh"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="4" type="add">
  <properties>
   <property name="amount" value="-1"/>
   <property name="name" value="lean-left"/>
   <property name="variable" value="self.way"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="5" type="add">
  <properties>
   <property name="amount" value="1"/>
   <property name="name" value="lean-right"/>
   <property name="variable" value="self.way"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="6" type="sequence">
  <properties>
   <property name="name" value="run"/>
   <property name="steps" value="speed-up, face, stop-leaning, blink, pose"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="7" type="accelerate">
  <properties>
   <property name="name" value="speed-up"/>
   <property name="rate" value="if(self.animation == &quot;hurt&quot; and self.playing, 200, if(self.grounded, 1700, 1200))"/>
   <property name="x" value="self.way * 200"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="8" type="set">
  <properties>
   <property name="name" value="face"/>
   <property name="to" value="self.way"/>
   <property name="variable" value="self.facing"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="9" type="set">
  <properties>
   <property name="name" value="stop-leaning"/>
   <property name="to" value="0"/>
   <property name="variable" value="self.way"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="10" type="set">
  <properties>
   <property name="name" value="blink"/>
   <property name="to" value="if(self.safe and map.seconds * 12 % 2 &lt; 1, 0.35, 1)"/>
   <property name="variable" value="self.opacity"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="11" type="condition">
  <properties>
   <property name="else" value="pose-freely"/>
   <property name="if" value="self.playing"/>
   <property name="name" value="pose"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="12" type="condition">
  <properties>
   <property name="else" value="pose-in-air"/>
   <property name="if" value="self.grounded"/>
   <property name="name" value="pose-freely"/>
   <property name="then" value="pose-on-ground"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="13" type="condition">
  <properties>
   <property name="else" value="show-idle"/>
   <property name="if" value="abs(self.vx) &gt; 20"/>
   <property name="name" value="pose-on-ground"/>
   <property name="then" value="show-run"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="14" type="condition">
  <properties>
   <property name="else" value="show-drop"/>
   <property name="if" value="self.vy &lt; 0"/>
   <property name="name" value="pose-in-air"/>
   <property name="then" value="show-rise"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="15" type="animate">
  <properties>
   <property name="animation" value="run"/>
   <property name="name" value="show-run"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="16" type="animate">
  <properties>
   <property name="animation" value="idle"/>
   <property name="name" value="show-idle"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="17" type="animate">
  <properties>
   <property name="animation" value="rise"/>
   <property name="name" value="show-rise"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="18" type="animate">
  <properties>
   <property name="animation" value="drop"/>
   <property name="name" value="show-drop"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="19" type="animate">
  <properties>
   <property name="animation" value="hurt"/>
   <property name="loops" type="bool" value="false"/>
   <property name="name" value="show-hurt"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="20" type="animate">
  <properties>
   <property name="animation" value="spin"/>
   <property name="loops" type="bool" value="false"/>
   <property name="name" value="show-spin"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="21" type="jump">
  <properties>
   <property name="height" type="float" value="102"/>
   <property name="name" value="jump"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="22" type="condition">
  <properties>
   <property name="if" value="not self.playing"/>
   <property name="name" value="attack"/>
   <property name="then" value="spin-sound, show-spin"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="23" type="condition">
  <properties>
   <property name="else" value="touch"/>
   <property name="if" value="mine == &quot;strike&quot;"/>
   <property name="name" value="hero-hit"/>
   <property name="then" value="strike"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="24" type="condition">
  <properties>
   <property name="if" value="other.enemy"/>
   <property name="name" value="strike"/>
   <property name="then" value="defeat"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="25" type="condition">
  <properties>
   <property name="else" value="drown"/>
   <property name="if" value="theirs == &quot;hurt&quot;"/>
   <property name="name" value="touch"/>
   <property name="then" value="stomp-or-suffer"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="26" type="condition">
  <properties>
   <property name="if" value="theirs == &quot;kill&quot;"/>
   <property name="name" value="drown"/>
   <property name="then" value="remove"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="27" type="condition">
  <properties>
   <property name="else" value="suffer"/>
   <property name="if" value="other.enemy and self.vy &gt; 0 and self.y &lt; other.y - 6"/>
   <property name="name" value="stomp-or-suffer"/>
   <property name="then" value="bounce, jump-sound, defeat"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="28" type="set">
  <properties>
   <property name="name" value="bounce"/>
   <property name="to" value="-400"/>
   <property name="variable" value="self.vy"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="29" type="remove">
  <properties>
   <property name="name" value="defeat"/>
   <property name="on" value="other"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="30" type="condition">
  <properties>
   <property name="if" value="not self.safe"/>
   <property name="name" value="suffer"/>
   <property name="then" value="make-safe, hurt-sound, lose-health, reel-back, reel-up, flinch-or-die"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="31" type="set">
  <properties>
   <property name="name" value="make-safe"/>
   <property name="to" value="true"/>
   <property name="variable" value="self.safe"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="32" type="set">
  <properties>
   <property name="name" value="end-safety"/>
   <property name="to" value="false"/>
   <property name="variable" value="self.safe"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="33" type="add">
  <properties>
   <property name="amount" value="-1"/>
   <property name="name" value="lose-health"/>
   <property name="variable" value="health"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="34" type="set">
  <properties>
   <property name="name" value="reel-back"/>
   <property name="to" value="-140 * self.facing"/>
   <property name="variable" value="self.vx"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="35" type="set">
  <properties>
   <property name="name" value="reel-up"/>
   <property name="to" value="-260"/>
   <property name="variable" value="self.vy"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="36" type="condition">
  <properties>
   <property name="else" value="remove"/>
   <property name="if" value="health &gt; 0"/>
   <property name="name" value="flinch-or-die"/>
   <property name="then" value="show-hurt, wait-a-second, end-safety"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="37" type="wait">
  <properties>
   <property name="name" value="wait-a-second"/>
   <property name="seconds" value="1"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="38" type="remove">
  <properties>
   <property name="name" value="remove"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="39" type="sequence">
  <properties>
   <property name="name" value="die"/>
   <property name="steps" value="empty-health, hurt-sound, count-death, turn-ghost, halt, bounce, show-hurt, wait-a-second, try-again"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="40" type="set">
  <properties>
   <property name="name" value="empty-health"/>
   <property name="to" value="0"/>
   <property name="variable" value="health"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="41" type="add">
  <properties>
   <property name="name" value="count-death"/>
   <property name="variable" value="deaths"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="42" type="set">
  <properties>
   <property name="name" value="turn-ghost"/>
   <property name="to" value="false"/>
   <property name="variable" value="self.solid"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="43" type="set">
  <properties>
   <property name="name" value="halt"/>
   <property name="to" value="0"/>
   <property name="variable" value="self.vx"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="44" type="load_map">
  <properties>
   <property name="name" value="try-again"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="45" type="condition">
  <properties>
   <property name="if" value="other.name == &quot;hero&quot; and theirs == &quot;default&quot;"/>
   <property name="name" value="coin-hit"/>
   <property name="then" value="count-coin, coin-sound, remove"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="46" type="add">
  <properties>
   <property name="name" value="count-coin"/>
   <property name="variable" value="coins"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="47" type="condition">
  <properties>
   <property name="if" value="other.name == &quot;hero&quot; and theirs == &quot;default&quot; and health &lt; 3"/>
   <property name="name" value="heart-hit"/>
   <property name="then" value="gain-health, coin-sound, remove"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="48" type="add">
  <properties>
   <property name="name" value="gain-health"/>
   <property name="variable" value="health"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="49" type="spawn">
  <properties>
   <property name="actor" value="sparkle"/>
   <property name="name" value="sparkle"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="50" type="sequence">
  <properties>
   <property name="name" value="sparkle-out"/>
   <property name="steps" value="show-sparkle, remove"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="51" type="animate">
  <properties>
   <property name="animation" value="sparkle"/>
   <property name="loops" type="bool" value="false"/>
   <property name="name" value="show-sparkle"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="52" type="condition">
  <properties>
   <property name="if" value="mine == &quot;strike&quot;"/>
   <property name="name" value="crate-hit"/>
   <property name="then" value="smash, splinters"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="53" type="set_tile">
  <properties>
   <property name="column" value="other.column"/>
   <property name="layer" value="ground"/>
   <property name="name" value="smash"/>
   <property name="row" value="other.row"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="54" type="spawn">
  <properties>
   <property name="actor" value="sparkle"/>
   <property name="name" value="splinters"/>
   <property name="x" value="other.x - self.x"/>
   <property name="y" value="other.y - self.y + 20"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="55" type="condition">
  <properties>
   <property name="if" value="other.name == &quot;hero&quot; and theirs == &quot;default&quot;"/>
   <property name="name" value="flag-hit"/>
   <property name="then" value="mark-checkpoint, raise-flag"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="56" type="set">
  <properties>
   <property name="name" value="mark-checkpoint"/>
   <property name="to" value="self.id"/>
   <property name="variable" value="checkpoint"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="57" type="animate">
  <properties>
   <property name="animation" value="flag"/>
   <property name="name" value="raise-flag"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="58" type="condition">
  <properties>
   <property name="if" value="checkpoint == self.id"/>
   <property name="name" value="flag-appears"/>
   <property name="then" value="raise-flag, fetch-hero-x, fetch-hero-y"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="59" type="set">
  <properties>
   <property name="name" value="fetch-hero-x"/>
   <property name="to" value="self.x"/>
   <property name="variable" value="hero.x"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="60" type="set">
  <properties>
   <property name="name" value="fetch-hero-y"/>
   <property name="to" value="self.y"/>
   <property name="variable" value="hero.y"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="61" type="condition">
  <properties>
   <property name="if" value="other.name == &quot;hero&quot; and theirs == &quot;default&quot;"/>
   <property name="name" value="goal-hit"/>
   <property name="then" value="forget-checkpoint, goal-sound, next-level"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="62" type="set">
  <properties>
   <property name="name" value="forget-checkpoint"/>
   <property name="to" value="0"/>
   <property name="variable" value="checkpoint"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="63" type="set">
  <properties>
   <property name="name" value="mark-home"/>
   <property name="to" value="self.x"/>
   <property name="variable" value="self.home"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="64" type="condition">
  <properties>
   <property name="else" value="amble"/>
   <property name="if" value="self.wall == self.facing or (self.x - self.home) * self.facing &gt; self.range"/>
   <property name="name" value="patrol"/>
   <property name="then" value="turn, amble"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="65" type="set">
  <properties>
   <property name="name" value="turn"/>
   <property name="to" value="-self.facing"/>
   <property name="variable" value="self.facing"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="66" type="set">
  <properties>
   <property name="name" value="amble"/>
   <property name="to" value="50 * self.facing"/>
   <property name="variable" value="self.vx"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="67" type="sequence">
  <properties>
   <property name="name" value="hop"/>
   <property name="steps" value="show-sit, wait-a-second, show-leap, leap, land"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="68" type="animate">
  <properties>
   <property name="animation" value="sit"/>
   <property name="name" value="show-sit"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="69" type="animate">
  <properties>
   <property name="animation" value="leap"/>
   <property name="name" value="show-leap"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="70" type="jump">
  <properties>
   <property name="height" type="float" value="72"/>
   <property name="name" value="leap"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="71" type="wait">
  <properties>
   <property name="name" value="land"/>
   <property name="seconds" value="0.3"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="72" type="sequence">
  <properties>
   <property name="name" value="fly"/>
   <property name="steps" value="swoop, climb, turn, fly"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="73" type="move">
  <properties>
   <property name="name" value="swoop"/>
   <property name="seconds" type="float" value="0.9"/>
   <property name="x" value="72 * self.facing"/>
   <property name="y" value="36"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="74" type="move">
  <properties>
   <property name="name" value="climb"/>
   <property name="seconds" type="float" value="0.9"/>
   <property name="x" value="72 * self.facing"/>
   <property name="y" value="-36"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="75" type="condition">
  <properties>
   <property name="else" value="show-no-heart"/>
   <property name="if" value="health &gt;= self.number"/>
   <property name="name" value="gauge"/>
   <property name="then" value="show-heart"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="76" type="animate">
  <properties>
   <property name="animation" value="heart"/>
   <property name="name" value="show-heart"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="77" type="animate">
  <properties>
   <property name="animation" value="heart-empty"/>
   <property name="name" value="show-no-heart"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="78" type="play_sound">
  <properties>
   <property name="file" type="file" value="jump.wav"/>
   <property name="name" value="jump-sound"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="79" type="play_sound">
  <properties>
   <property name="file" type="file" value="spin.wav"/>
   <property name="name" value="spin-sound"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="80" type="play_sound">
  <properties>
   <property name="file" type="file" value="coin.wav"/>
   <property name="name" value="coin-sound"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="81" type="play_sound">
  <properties>
   <property name="file" type="file" value="hurt.wav"/>
   <property name="name" value="hurt-sound"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="82" type="play_sound">
  <properties>
   <property name="file" type="file" value="goal.wav"/>
   <property name="name" value="goal-sound"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
 <tile id="83" type="condition">
  <properties>
   <property name="if" value="self.grounded"/>
   <property name="name" value="sound-jump"/>
   <property name="then" value="jump-sound"/>
  </properties>
  <image source="event.png" width="16" height="16"/>
 </tile>
</tileset>
