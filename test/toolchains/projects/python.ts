const PRE_COMMIT = `repos:
  - repo: local
    hooks:
      - id: pyflakes
        name: pyflakes
        entry: pyflakes
        language: python
        types: [python]
        additional_dependencies: [pyflakes]
`;

// `multiprocessing` listens on a Unix socket.
const TEST = `import multiprocessing
from app import greet

def test_greets():
    with multiprocessing.Manager() as manager:
        assert manager.list([greet()])[0].startswith("hello")
`;

/** `.venv` is not ignored, and the check is a bare `pytest`. */
const flask = (more) => ({
  use: 'true',
  change: (greeting) => ({
    'app.py': `from flask import Flask\n\napp = Flask(__name__)\n\n@app.get("/")\ndef greet():\n    return "${greeting}"\n`,
    'test_app.py': TEST,
  }),
  build: '.venv/bin/python -m compileall -q app.py',
  activate: 'source .venv/bin/activate && ',
  test: 'pytest',
  serve: (port) => `.venv/bin/flask run --port ${port}`,
  ...more,
  files: { '.gitignore': '__pycache__\n', ...more.files },
});

const PYPROJECT = '[project]\nname = "app"\nversion = "1"\nrequires-python = ">=3.10,<4"\n';

export const PYTHON = [
  flask({
    name: 'pip, pytest, pre-commit',
    files: { 'requirements.txt': 'pytest\npre-commit\n', '.pre-commit-config.yaml': PRE_COMMIT },
    start:
      'python3 -m venv ~/tools; ~/tools/bin/pip install pre-commit; ~/tools/bin/pre-commit install',
    use: '~/tools/bin/pre-commit install-hooks',
    setUp: 'pip install',
    install: '.venv/bin/pip install flask && echo flask >> requirements.txt',
    hookSays: 'Passed',
  }),
  flask({
    name: 'uv',
    files: { 'pyproject.toml': PYPROJECT },
    start: 'uv add --dev pytest',
    setUp: 'uv sync --frozen',
    install: 'uv add flask',
  }),
  flask({
    name: 'Poetry',
    files: { 'pyproject.toml': `${PYPROJECT}\n[tool.poetry]\npackage-mode = false\n` },
    start: 'poetry add --group dev pytest',
    setUp: 'poetry install',
    install: 'poetry add flask',
  }),
];
