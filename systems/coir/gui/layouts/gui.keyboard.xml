<Window layer="toast" transition="slide-up" back="close" cached="true" takes-focus="false" safe-area="false">
  <Keyboard anchor="fill-bottom" safe-area="true">
    <Column class="keys board">
      <Row class="keys">
        <Key id="all" class="tool" text="Select all" presses="ctrl+a" grow="3"/>
        <Key id="copy" class="tool" text="Copy" presses="ctrl+c" grow="2"/>
        <Key id="paste" class="tool" text="Paste" presses="ctrl+v" grow="2"/>
        <Key id="left" class="tool" symbol="left" presses="left"/>
        <Key id="right" class="tool" symbol="right" presses="right"/>
        <Key id="hide" class="tool" symbol="down" closes="true"/>
      </Row>
      <Column class="keys page">
        <Keys letters="qwertyuiop"/>
        <Keys letters="asdfghjkl" class="inset"/>
        <Row class="keys">
          <Key id="shift" class="command" symbol="shift" shifts="true" grow="1.4"/>
          <Keys letters="zxcvbnm" grow="7.6"/>
          <Key id="backspace" class="command" symbol="erase" presses="backspace" grow="1.4"/>
        </Row>
      </Column>
      <Column id="digits_page" class="keys page">
        <Keys letters="1234567890"/>
        <Keys letters="@#_&amp;-+()/*"/>
        <Row class="keys">
          <Keys letters="=%&quot;':;!?" grow="9.1"/>
          <Key class="command" symbol="erase" presses="backspace" grow="1.4"/>
        </Row>
      </Column>
      <Column id="signs_page" class="keys page">
        <Keys letters="[]{{}}&lt;&gt;^~`|"/>
        <Keys letters="\$€£¥°§•×÷"/>
        <Row class="keys">
          <Keys letters="¿¡«»…–©®" grow="9.1"/>
          <Key class="command" symbol="erase" presses="backspace" grow="1.4"/>
        </Row>
      </Column>
      <Column id="accents_page" class="keys page">
        <Keys letters="àáâãäåæçèé"/>
        <Keys letters="êëìíîïñòóôõ"/>
        <Row class="keys">
          <Key class="command" symbol="shift" shifts="true" grow="1.4"/>
          <Keys letters="öøœßùúûü" grow="7.6"/>
          <Key class="command" symbol="erase" presses="backspace" grow="1.4"/>
        </Row>
      </Column>
      <Row class="keys">
        <Key id="digits" class="command word" text="123" shows="digits_page" grow="1.4"/>
        <Key id="signs" class="command word" text="&lt;&gt;" shows="signs_page"/>
        <Key id="accents" class="command word" text="àé" shows="accents_page"/>
        <Key id="comma" types=","/>
        <Key id="space" types=" " grow="3.6"/>
        <Key id="period" types="."/>
        <Key id="enter" class="enter" symbol="enter" presses="enter" grow="1.4"/>
      </Row>
    </Column>
  </Keyboard>
</Window>
