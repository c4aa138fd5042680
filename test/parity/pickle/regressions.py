"""statsmodels' results, from tables and from formulas."""

import numpy as np  # noqa: F401 (formulas call it)
import statsmodels.api as sm
import statsmodels.formula.api as smf
from people import CLEAN, CLEAN_ROWS, NUMBERS, TARGETS

PEOPLE = CLEAN.assign(**{name.replace("-", "_"): values for name, values in TARGETS.items()})
DESIGN = sm.add_constant(CLEAN[NUMBERS])
QUIET = {"disp": 0}
links = sm.families.links


def from_tables():
    coded, amount = PEOPLE.coded, PEOPLE.regression
    yield "logit", sm.Logit(coded, DESIGN).fit(**QUIET)
    yield "logit-no-constant", sm.Logit(coded, CLEAN[NUMBERS]).fit(**QUIET)
    yield "logit-lasso", sm.Logit(coded, DESIGN).fit_regularized(alpha=2, **QUIET)
    yield "probit", sm.Probit(coded, sm.add_constant(CLEAN[NUMBERS], prepend=False)).fit(**QUIET)
    yield "multinomial", sm.MNLogit(PEOPLE.multiclass, DESIGN).fit(**QUIET)
    yield "poisson", sm.Poisson(PEOPLE.multiclass, DESIGN).fit(**QUIET)
    yield "ols", sm.OLS(amount, DESIGN).fit()
    yield "wls", sm.WLS(amount, DESIGN, CLEAN.age).fit()
    yield "ridge", sm.OLS(amount, DESIGN).fit_regularized(alpha=0.01, L1_wt=0.5)
    yield "robust", sm.RLM(amount, DESIGN).fit()
    yield "cloglog", sm.GLM(coded, DESIGN, sm.families.Binomial(links.CLogLog())).fit()
    yield "gamma", sm.GLM(amount, DESIGN, sm.families.Gamma()).fit()
    yield "tweedie", sm.GLM(amount, DESIGN, sm.families.Tweedie(var_power=1.5)).fit()


def from_formulas():
    terms = "age + C(grade) + sex + np.log(income) + I(age ** 2 / 100) + member + C(city, Treatment('Paris'))"
    yield "formula", smf.logit(f"coded ~ {terms}", PEOPLE).fit(**QUIET)
    yield "formula-text-label", smf.glm("binary ~ age + city", PEOPLE, family=sm.families.Binomial()).fit()
    terms = "0 + city + sex * hours + I(income / age) + I(age > 40) + I(sex == 'M'):income + Q('age') + age:np.sqrt(age)"
    yield "formula-interactions", smf.ols(f"regression ~ {terms}", PEOPLE).fit()
    yield "formula-multinomial", smf.mnlogit("multiclass ~ age + sex", PEOPLE).fit(**QUIET)
    yield "unwrapped", smf.ols("regression ~ age + sex", PEOPLE).fit()._results
    yield "formula-categorical", smf.probit("coded ~ city", PEOPLE.astype({"city": "category"})).fit(**QUIET)
    bare = smf.logit("coded ~ age + income + hours + city", PEOPLE).fit(**QUIET)
    bare.remove_data()
    yield "logit-bare", bare


def cases():
    for name, results in from_tables():
        yield f"statsmodels-{name}", results, CLEAN_ROWS[NUMBERS]
    for name, results in from_formulas():
        yield f"statsmodels-{name}", results, CLEAN_ROWS
