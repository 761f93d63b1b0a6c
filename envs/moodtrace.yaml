# What jobs run in under `--sdm conda`. The pins are those of requirements-dev.txt, which cannot
# be included: Snakemake copies this file alone, and rebuilds the environment only when it changes.
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - pip:
      - imbalanced-learn==0.14.2
      - jax==0.10.2
      - jaxlib==0.10.2
      - jinja2==3.1.6
      - librosa==0.11.0 ; python_full_version < '3.12'
      - matplotlib==3.11.2
      - numba==0.62.1 ; platform_machine == 'x86_64' and sys_platform == 'darwin'
      - numba==0.68.1 ; platform_machine != 'x86_64' or sys_platform != 'darwin'
      - numpy==2.3.5 ; platform_machine == 'x86_64' and sys_platform == 'darwin'
      - numpy==2.4.6 ; platform_machine != 'x86_64' or sys_platform != 'darwin'
      - numpyro==0.22.0
      - pandas==3.1.2
      - pillow==13.0.0
      - pyarrow==27.0.0
      - pydantic==2.14.4
      - pygments==2.21.1
      - pyreadstat==1.3.9
      - python-calamine==0.12.0
      - python-docx==1.2.0
      - pyyaml==6.0.5
      - scikit-learn==1.9.1
      - scipy==1.17.1
      - shap==0.51.0
      - soundfile==0.14.0
      - statsmodels==0.15.0
      - tqdm==4.70.2
      - tzdata==2026.6
      - webencodings==0.6.1
      - xgboost==3.2.0 ; python_full_version < '3.12' and sys_platform != 'linux'
      - xgboost-cpu==3.2.0 ; sys_platform == 'linux'
