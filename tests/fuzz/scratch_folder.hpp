#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>

#include "tests/fuzz/fuzzing.hpp"

namespace tumble::fuzz {

/// A folder of this process's own, which starts empty and is removed when the process ends.
inline const std::filesystem::path& scratch_folder() {
    struct Folder {
        Folder() {
            std::string name = std::filesystem::temp_directory_path() / "tumble-fuzz-XXXXXX";
            require(mkdtemp(name.data()) != nullptr, "there is a temporary folder");
            path = name;
        }

        ~Folder() {
            std::error_code ignored;
            std::filesystem::remove_all(path, ignored);
        }

        std::filesystem::path path;
    };
    static const Folder folder;
    return folder.path;
}

}  // namespace tumble::fuzz
