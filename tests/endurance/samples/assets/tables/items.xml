<items>
  <item id="sword" kind="weapon" price="1500" since="2024-03-31"><tags>old|sharp</tags><worth>1.5</worth></item>
  <item id="wand" kind="magic" price="900" drop_chance="5%" rare="no"/>
</items>
