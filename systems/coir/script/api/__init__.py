"""The global functions of a script. Their signatures and docstrings are also its editor annotations."""

from coir.scene.actions import action, paths, switches, tweens
from coir.script.api import data, network, runtime, sound, translations, windows
from coir.script.signatures import Function

FUNCTIONS = {
    name: Function(name, target, skipped=1)
    for module in (runtime, windows, data, sound, network, translations)
    for name, target in module.FUNCTIONS.items()
}
"""By the name that a script calls. Each takes the script's scope first."""

ACTIONS = {
    kind.__name__: Function(kind.__name__, kind)
    for kind in (
        *(action.Call, action.Delay, action.Parallel, action.Repeat, action.Sequence, action.Speed),
        *(paths.BezierBy, paths.BezierTo, paths.JumpBy, paths.JumpTo),
        *(switches.Blink, switches.Hide, switches.Show),
        *(tweens.FadeIn, tweens.FadeOut, tweens.FadeTo, tweens.MoveBy, tweens.MoveTo, tweens.Place),
        *(tweens.RotateBy, tweens.RotateTo, tweens.ScaleBy, tweens.ScaleTo),
        *(tweens.TintBy, tweens.TintTo, tweens.Tween),
    )
}
