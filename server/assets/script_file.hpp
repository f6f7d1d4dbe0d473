#pragma once

#include <cstddef>

#include "server/sim/scene.hpp"

namespace tumble::server {

inline constexpr std::size_t max_script_bytes = 256 << 10;  ///< Of each file.
inline constexpr std::size_t max_modules = 256;
inline constexpr std::size_t max_module_bytes = 4 << 20;  ///< Of all of a script's modules together.

/// Fills in `script.source` from `script.file`, and `script.modules` with the files that it may require. A script with
/// no file is returned as it is.
///
/// A `require` of a literal name brings in that file alone. One of a computed name brings in the .lua files below the
/// folder that the name is known to start with, nearest first, for as long as they fit the limits.
Result<Script> read_script(Script script);
/// The same for a script that clients are sent, which may not require a computed name.
Result<Script> read_control_script(Script script);

}  // namespace tumble::server
