#include "tumble/rules/setup.hpp"
