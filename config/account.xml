<?xml version="1.0" encoding="utf-8"?>
<variables>
  <!-- Save this file while the game runs, and the change shows at once. -->
  <group name="features">
    <bool name="autoplay" doc="The game plays itself.">false</bool>
    <bool name="shop" doc="Gold buys lanterns, cloaks and boots.">true</bool>
    <bool name="leaderboard" doc="The lobby shows the best scores.">true</bool>
    <bool name="particles" doc="Fireflies, and the splashes of monsters.">true</bool>
    <bool name="tilt" doc="Tilting steers. On a desktop, I J K L tilt.">true</bool>
    <bool name="online" doc="Accounts, shared scores and other players, from `coir serve`.">true</bool>
    <bool name="debugger" doc="F1 opens the overlay.">true</bool>
  </group>

  <group name="battle">
    <int name="crowd" min="0" max="50000"
         doc="From the next battle on: so many monsters, against a hero who has every upgrade and cannot fall.">0</int>
  </group>

  <group name="preferences">
    <bool name="shake" doc="The view jolts and flashes at a bite or a flare.">true</bool>
    <bool name="joystick" doc="Shows a stick to steer with.">false</bool>
  </group>

  <group name="account">
    <string name="name" doc="What the lobby calls the player."></string>
  </group>
</variables>
