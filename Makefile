PYTHON ?= python3
BIN := .venv/bin
COCOS2D := .venvs/cocos2d
# These tests never touch pyglet, so one run of them is enough.
WITHOUT_PYGLET := $(addprefix --ignore=tests/,backends/fmod backends/sdl backends/sndfile platform/test_audio_contract.py)
GL_PACKAGES := libegl1 libgl1 libglu1-mesa libglx-mesa0 libgl1-mesa-dri fontconfig
TEST_PACKAGES := gcc libc6-dev xvfb xdotool dbus at-spi2-core python3-pyatspi fontconfig fonts-noto-cjk fonts-noto-core fonts-noto-color-emoji

.PHONY: run test lint bench graphics

run: graphics .venv/ready
	@if [ "$$(uname)" = Linux ] && [ -z "$$DISPLAY" ]; then \
		echo "There is no display, so the game plays itself offscreen for 600 frames."; \
		$(BIN)/coir demo --headless --frames 600 --set features.autoplay=true --screenshot screenshot.png \
			&& echo "The last frame is in screenshot.png."; \
	else \
		$(BIN)/coir demo; \
	fi

test: graphics lint $(COCOS2D)
	@sh tools/system_packages.sh $(TEST_PACKAGES)
	PYTHONPATH=$(COCOS2D) $(BIN)/pytest -q --numprocesses 2 tests/render tests/backends tests/platform $(WITHOUT_PYGLET)
	$(BIN)/pytest -q --numprocesses auto --maxprocesses 4 --dist loadfile

lint: .venv/ready-for-tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: graphics .venv/ready
	@sh tools/system_packages.sh fonts-noto-cjk
	$(BIN)/python -m benchmarks --write

graphics:
	@sh tools/system_packages.sh $(GL_PACKAGES)

$(BIN)/pip:
	@$(PYTHON) -c "import ensurepip" 2>/dev/null || sh tools/system_packages.sh python3-venv
	@$(PYTHON) -c "import sys; sys.version_info >= (3, 11) or sys.exit('Coir needs Python 3.11 or newer: try make PYTHON=python3.11')"
	$(PYTHON) -m venv .venv

.venv/ready: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/ready-for-tests: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable ".[dev]"
	@touch $@ .venv/ready

# The second environment: the "cocos" extra, which goes before .venv on the path.
$(COCOS2D): | $(BIN)/pip
	$(BIN)/pip install --quiet --target $@ cocos2d==0.6.10 pyglet==1.5.31
