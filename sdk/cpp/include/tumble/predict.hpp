#pragma once

// All of tumble::predict: the client with prediction. docs/prediction.md is its manual.

#include "sdk/core/predict/predictor.hpp"
#include "tumble/client.hpp"
