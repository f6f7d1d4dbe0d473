// Stands in for the library. strtod, which Lua needs anyway, rounds to the same double and has no large table.
#pragma once

#include <cstdlib>
#include <string>

namespace fast_float {

inline void from_chars(const char* first, const char* last, double& value) {
    value = std::strtod(std::string(first, last).c_str(), nullptr);
}

}  // namespace fast_float
