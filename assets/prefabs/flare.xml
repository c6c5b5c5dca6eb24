<?xml version="1.0" encoding="utf-8"?>
<Circle name="flare" radius="100" scale="0.2" z="10000" fill="#ffb02e40" stroke="#ffe9a8" stroke-width="4" blend="add">
  <Harm radius="100" damage="3" push="440"/>
</Circle>
