<Window>
  <ListView items="{player.bag}" height="80"><Label text="{item}"/></ListView>
  <GridView items="{player.bag}" height="80"><Panel min-width="40" height="40"/></GridView>
  <ScrollView height="60"><Panel height="200"/></ScrollView>
  <PageView grow="1"><Panel/><Panel/></PageView>
</Window>
