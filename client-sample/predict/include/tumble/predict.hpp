#pragma once

// All of tumble::predict: the client with prediction. docs/prediction.md is its manual.

#include "tumble/client.hpp"
#include "tumble/predict/predictor.hpp"
