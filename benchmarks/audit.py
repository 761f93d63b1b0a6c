"""How often does the audit call a row-wise score inflated, where people have strong habits?

python benchmarks/audit.py 60 [--effect 1.5]
"""

import argparse

import pandas as pd

from moodtrace.config.evaluation import Published
from moodtrace.models.evidence import audit
from moodtrace.simulate.windows import draw_sample


def study(effect: float, seed: int) -> dict[str, float]:
    sample = draw_sample(60, 4, 20, effect, seed, prevalence=0.3, linked=3, stable_share=0.75)
    audited = pd.concat(
        audit.audit_protocol(
            sample, sample.features, [], audit.probe_procedure(protocol, Published(), 1), 5
        )
        for protocol in ("participant", "published")
    )
    scores = audited.query("scored == 'sensors'").set_index("protocol")["estimate"]
    return {"inflated": audit.is_inflated(audited), **scores.add_prefix("AUC, ")}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("studies", type=int)
    parser.add_argument("--effect", type=float, default=0)
    options = parser.parse_args()
    found = pd.DataFrame(study(options.effect, seed) for seed in range(options.studies))
    print(found.mean().round(3).to_string())


if __name__ == "__main__":
    main()
