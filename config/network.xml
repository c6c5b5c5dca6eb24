<?xml version="1.0" encoding="utf-8"?>
<variables>
  <group name="network">
    <!-- `coir serve` listens on these, and the game connects to them by name. -->
    <group name="endpoints">
      <string name="lobby" doc="Accounts and the leaderboard.">tls://127.0.0.1:9000</string>
      <string name="world" doc="Other players' positions.">quic://127.0.0.1:9001</string>
    </group>
    <!-- Raise these while the game runs to try it on a bad connection. -->
    <group name="simulate">
      <float name="delay_ms">0</float>
      <float name="jitter_ms">0</float>
      <float name="loss">0</float>
      <float name="reorder">0</float>
    </group>
  </group>
</variables>
