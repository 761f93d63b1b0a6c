usage:
  mandatory-flags:
    desc: Without a config, the synthetic demo runs. config/README.md describes your own.
    flags: --configfile my.yaml
  software-stack-deployment:
    conda: true
    singularity: false
    singularity+conda: false
  report: true
