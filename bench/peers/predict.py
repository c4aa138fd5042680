"""Times a booster's own prediction."""

import xgboost
from shap_cases import load_case
from timing import best_time, reply, request

ANSWERED_ROWS = 100


def main(folder):
    model, x = load_case(folder)
    if isinstance(model, xgboost.XGBModel):
        name, predict, x = "XGBoost inplace_predict", model.get_booster().inplace_predict, x.astype("float32")
    else:
        name, predict = "LightGBM", model.booster_.predict
    ms, scores = best_time(lambda: predict(x))
    reply(name=name, value=ms, scores=scores[:ANSWERED_ROWS].ravel().tolist())


if __name__ == "__main__":
    main(**request())
