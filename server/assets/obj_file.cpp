// Reads the statements `v` and `f` of Wavefront OBJ. tinyobjloader will not do: it takes a number that it cannot read
// as 0, and fills the hollows of concave faces.

#include <algorithm>
#include <cmath>

#include "protocol/message/text.hpp"
#include "server/assets/asset_files.hpp"
#include "server/assets/mesh_file.hpp"
#include "server/assets/polygon.hpp"

namespace tumble::server {
namespace {

/// Bounds the time that triangulating a face takes.
constexpr std::size_t max_face_corners = 4096;

template <class Number>
std::optional<Number> obj_number(std::string_view word) {
    return parse_number<Number>(word.substr(word.starts_with('+') ? 1 : 0));
}

class ObjReader {
public:
    explicit ObjReader(std::string_view text) : rest_(text) {}

    Result<Mesh> read() {
        while (!rest_.empty()) {
            const std::size_t first_line = line_ + 1;
            words_.clear();
            while (take_line()) words_.pop_back();
            if (words_.empty() || (words_[0] != "v" && words_[0] != "f")) continue;
            const Result<void> added = words_[0] == "v" ? add_vertex() : add_face();
            if (!added) return fail("line " + std::to_string(first_line) + ": " + added.error().message);
        }
        return Mesh{std::move(vertices_), std::move(triangles_)};
    }

private:
    /// Adds a line's words. Returns whether the last is a backslash, which joins the next line to it.
    /// A comment starts only where a word would, since Windows prints infinity as 1.#INF.
    bool take_line() {
        ++line_;
        const auto end = std::ranges::find_if(rest_, [](char byte) { return byte == '\n' || byte == '\r'; });
        std::string_view line(rest_.begin(), end);
        rest_.remove_prefix(line.size());
        if (!rest_.empty()) rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : 1);

        constexpr std::string_view blanks = " \t";
        const std::size_t words_before = words_.size();
        for (std::size_t at = line.find_first_not_of(blanks); at != line.npos && line[at] != '#';) {
            words_.push_back(line.substr(at, line.find_first_of(blanks, at) - at));
            at = line.find_first_not_of(blanks, at + words_.back().size());
        }
        return words_.size() > words_before && words_.back() == "\\";
    }

    /// A weight or a colour may follow the three numbers.
    Result<void> add_vertex() {
        if (words_.size() < 4) return fail("a vertex needs three numbers");
        Point& vertex = vertices_.emplace_back();
        for (std::size_t axis = 0; axis < vertex.size(); ++axis) {
            vertex[axis] = static_cast<float>(obj_number<double>(words_[axis + 1]).value_or(NAN));
            if (!std::isfinite(vertex[axis])) {
                return fail(quote(words_[axis + 1]) + " is not a finite number such as -2.5");
            }
        }
        return {};
    }

    /// A corner is VERTEX[/TEXTURE[/NORMAL]], and counts from 1, or backward from -1.
    Result<void> add_face() {
        if (words_.size() < 4 || words_.size() > max_face_corners + 1) {
            return fail("a face needs from 3 to " + std::to_string(max_face_corners) + " corners");
        }
        const std::int64_t count = std::ssize(vertices_);
        std::vector<std::uint32_t> corners;
        for (const std::string_view word : std::span(words_).subspan(1)) {
            const std::int64_t index = obj_number<std::int64_t>(word.substr(0, word.find('/'))).value_or(0);
            if (index == 0 || index > count || index < -count) {
                return fail(quote(word) + " is not the index of one of the " + std::to_string(count) +
                            " vertices before it, which count from 1");
            }
            corners.push_back(static_cast<std::uint32_t>(index > 0 ? index - 1 : count + index));
        }
        triangulate(std::move(corners), vertices_, triangles_);
        return {};
    }

    std::string_view rest_;
    std::size_t line_ = 0;                 ///< The number of the last line read, counted from 1.
    std::vector<std::string_view> words_;  ///< The words of the current statement.
    std::vector<Point> vertices_;
    std::vector<Triangle> triangles_;
};

}  // namespace

Result<Mesh> read_obj(const std::filesystem::path& file) {
    return read_text_asset(file, max_mesh_file_bytes).and_then([](std::string_view text) {
        return ObjReader(text).read();
    });
}

}  // namespace tumble::server
