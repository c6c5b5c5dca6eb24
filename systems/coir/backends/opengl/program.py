"""Compiles the shader programs."""

import ctypes
import sys
from pathlib import Path
from typing import Any

from coir.core.errors import PlatformError
from coir.render import columns, meshes, particles
from coir.render.draw_list import CLIP_QUAD
from coir.render.features import Features

_CONSTANTS = {
    **{name: getattr(columns, name) for name in ("POSE", "STRETCH", "TINT", "BOX", "LOOK")},
    **{f"BLEND_{name.upper()}": number for number, name in enumerate(columns.BLEND_MODES)},
    **{f"FILTER_{name.upper()}": number for number, name in enumerate(columns.FILTERS)},
    **{name: getattr(meshes, name) for name in ("GLYPH", "TILE", "LINK", "SHAPE", "PANEL", "ARC")},
    **{f"SPACE_{name.upper()}": number for number, name in enumerate(particles.SPACES)},
    **{name: getattr(particles, name) for name in ("FLYING", "ORBITING")},
    "QUAD_TEXELS": meshes.QUAD_WIDTH // 4,
    "CLIP_QUAD": CLIP_QUAD,
}
OUTPUTS = {"gl_Position": 4, "point": 2, "limits": 4, "fill": 4, "stroke": 4, "mode": 4}
"""All that the vertex shader gives, with the numbers in each. Only the first two vary across a quad."""
_SOFTWARE_DRIVERS = ("llvmpipe", "softpipe", "swiftshader", "software", "basic render")


class Programs:
    """Compiles and keeps one program for each set of features that is used."""

    def __init__(self, gl: Any) -> None:
        self._gl = gl
        self._made: dict[Features, Program] = {}
        driver = gl.gl_info.get_renderer().lower()
        self.in_software = any(name in driver for name in _SOFTWARE_DRIVERS)
        if not self.in_software:
            self.use(Features.ALL)

    def use(self, features: Features) -> "Program":
        gl = self._gl
        program = self._made[features] = self._made.get(features) or Program(gl, features, self.in_software)
        gl.glUseProgram(program.id)
        keep = gl.GL_SRC1_COLOR if Features.TWO_COLORS in features else gl.GL_ONE_MINUS_SRC_ALPHA
        gl.glBlendFunc(gl.GL_ONE, keep)
        return program

    def delete(self) -> None:
        self._gl.glUseProgram(0)
        for program in self._made.values():
            self._gl.glDeleteProgram(program.id)


class Program:
    def __init__(self, gl: Any, features: Features, capturable: bool) -> None:
        self._gl = gl
        self._uniforms: dict[str, int] = {}
        constants = _CONSTANTS | {f"WITH_{each.name}": int(each in features) for each in Features}
        self._preamble = "#version 330 core\n" + "".join(f"#define {k} ({n})\n" for k, n in constants.items())
        self.id: int = gl.glCreateProgram()
        self._attach(gl.GL_VERTEX_SHADER, "quad.vert", "particle.vert")
        self._attach(gl.GL_FRAGMENT_SHADER, "quad.frag")
        if capturable:
            names = _strings(*map(str.encode, OUTPUTS))
            gl.glTransformFeedbackVaryings(self.id, len(OUTPUTS), names, gl.GL_INTERLEAVED_ATTRIBS)
        gl.glLinkProgram(self.id)
        self._check(self.id, gl.GL_LINK_STATUS, gl.glGetProgramiv, gl.glGetProgramInfoLog)
        if sys.platform == "linux":
            _release_compiler(gl)

    def uniform(self, name: str) -> int:
        if name not in self._uniforms:
            self._uniforms[name] = self._gl.glGetUniformLocation(self.id, name.encode())
        return self._uniforms[name]

    def _attach(self, stage: int, *files: str) -> None:
        gl = self._gl
        text = b"".join(Path(__file__).with_name(file).read_bytes() for file in files)
        shader = gl.glCreateShader(stage)
        gl.glShaderSource(shader, 1, _strings(self._preamble.encode() + text), None)
        gl.glCompileShader(shader)
        self._check(shader, gl.GL_COMPILE_STATUS, gl.glGetShaderiv, gl.glGetShaderInfoLog)
        gl.glAttachShader(self.id, shader)
        gl.glDeleteShader(shader)

    def _check(self, subject: int, status: int, get: Any, get_log: Any) -> None:
        succeeded = ctypes.c_int()
        get(subject, status, ctypes.byref(succeeded))
        if not succeeded.value:
            log = ctypes.create_string_buffer(4096)
            get_log(subject, len(log), None, log)
            cause = f"The graphics driver refused Coir's shaders: {log.value.decode(errors='replace')}"
            raise PlatformError(cause.strip(), "Coir needs OpenGL 3.3: update the driver.")


def _strings(*texts: bytes) -> Any:
    return ctypes.cast((ctypes.c_char_p * len(texts))(*texts), ctypes.POINTER(ctypes.POINTER(ctypes.c_char)))


def _release_compiler(gl: Any) -> None:
    """Mesa's shader compiler holds 6 MB, which glibc gives back to the system only when asked."""
    libc = ctypes.CDLL(None)
    if gl.gl_info.have_extension("GL_ARB_ES2_compatibility") and hasattr(libc, "malloc_trim"):
        gl.glReleaseShaderCompiler()
        libc.malloc_trim(0)
