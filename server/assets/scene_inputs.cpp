#include "server/assets/scene_inputs.hpp"

#include <array>
#include <map>
#include <mutex>
#include <set>

#include <sodium.h>

#include "protocol/message/text.hpp"
#include "server/assets/asset_files.hpp"
#include "server/assets/level.hpp"
#include "server/assets/mesh_file.hpp"
#include "server/assets/script_file.hpp"
#include "server/sim/texts.hpp"

namespace tumble::server {
namespace {

/// Leaves room in a visual for the name of a node.
constexpr std::size_t max_served_name_bytes = 200;

/// All the worlds that serve the same bytes share one copy.
std::shared_ptr<const std::string> share_bytes(const std::string& hash, std::string bytes) {
    static std::mutex mutex;
    static std::map<std::string, std::weak_ptr<const std::string>> in_use;
    const std::scoped_lock lock(mutex);
    if (std::shared_ptr<const std::string> known = in_use[hash].lock()) return known;
    const auto fresh = std::make_shared<const std::string>(std::move(bytes));
    in_use[hash] = fresh;
    std::erase_if(in_use, [](const auto& entry) { return entry.second.expired(); });
    return fresh;
}

Result<ServedFile> read_served(std::string name, const std::filesystem::path& path) {
    return read_asset(path, max_served_bytes).map([&](std::string bytes) {
        FileInfo info{std::move(name), content_hash(bytes), static_cast<std::uint32_t>(bytes.size())};
        std::shared_ptr<const std::string> shared = share_bytes(info.hash, std::move(bytes));
        return ServedFile{std::move(info), path, std::move(shared)};
    });
}

/// A name for clients, which tells nothing of the server's disk outside the scene's folder.
std::filesystem::path served_name(const std::filesystem::path& path) {
    return stays_inside(path) ? path.lexically_normal() : path.filename();
}

template <class Item>
void move_to_end(std::vector<Item>& from, std::vector<Item>& to) {
    to.insert(to.end(), std::move_iterator(from.begin()), std::move_iterator(from.end()));
}

class InputReader {
public:
    InputReader(Scene& scene, const std::filesystem::path& folder, std::size_t max_bodies)
        : scene_(scene), folder_(folder), max_bodies_(max_bodies), meshes_(folder) {}

    Check read_all() {
        std::vector<ServedFile> listed = std::exchange(scene_.files, {});
        std::vector<Import> imports = std::exchange(scene_.imports, {});
        Check fault = inside("rules", read(scene_.script, read_script));
        if (!fault) fault = inside("control", read(scene_.control, read_control_script));
        if (!fault) fault = resolve_shapes(scene_.bodies);
        if (!fault) fault = check_each("commands", scene_.commands, [&](auto& one) { return resolve(one.command); });
        if (!fault) fault = check_each("prefabs", scene_.prefabs, [&](Prefab& one) { return read_prefab(one); });
        if (!fault) fault = check_each("import", imports, [&](const Import& one) { return add_level(one); });
        if (!fault) {
            fault = check_each("files", listed, [&](const ServedFile& one) -> Check {
                if (!stays_in_folder(one.info.name, folder_))
                    return Fault{quote(one.info.name) + " is a link that leads out of the scene's folder"};
                return serve(served_name(one.info.name), folder_ / one.info.name);
            });
        }
        for (const std::filesystem::path& file : meshes_.files()) note_input(file);
        return fault;
    }

    /// By absolute path.
    [[nodiscard]] const std::map<std::filesystem::path, std::string>& hashes() const { return hashes_; }

private:
    Check read(std::optional<Script>& named, Result<Script> (&read_sources)(Script)) const {
        if (!named) return {};
        Result<Script> script = read_sources({.name = named->name, .file = folder_ / named->name});
        if (!script) return Fault{script.error().message};
        named = std::move(*script);
        return {};
    }

    Check resolve_shapes(std::vector<BodyDef>& bodies) {
        return check_each("bodies", bodies,
                          [&](BodyDef& body) { return inside("shape", meshes_.resolve(body.shape)); });
    }

    Check resolve(Command& command) {
        if (auto* spawn = std::get_if<Spawn>(&command)) return inside("body.shape", meshes_.resolve(spawn->body.shape));
        auto* set = std::get_if<Set>(&command);
        return set != nullptr && set->shape ? inside("shape", meshes_.resolve(*set->shape)) : Check{};
    }

    Check read_prefab(Prefab& prefab) {
        if (Check fault = resolve_shapes(prefab.bodies); fault || prefab.file.empty()) return fault;
        auto level = load_level({.file = std::exchange(prefab.file, {})});
        if (!level) return level.error();
        if (!level->instances.empty())
            return Fault{"has a node with the property \"prefab\", and prefabs do not nest", "file"};
        move_to_end(prefab.bodies, level->bodies);
        prefab.bodies = std::move(level->bodies);
        return {};
    }

    Check add_level(const Import& wanted) {
        auto level = load_level(wanted);
        if (!level) return level.error();
        std::set<std::string_view> taken;
        for (const BodyDef& body : scene_.bodies) taken.insert(body.name);
        for (const BodyDef& body : level->bodies) {
            if (body.name.empty() || !taken.contains(body.name)) continue;
            return Fault{"the scene already has a body named " + quote(body.name) + "; give the import a \"prefix\""};
        }
        move_to_end(level->bodies, scene_.bodies);
        move_to_end(level->instances, scene_.instances);
        move_to_end(level->markers, scene_.markers);
        if (wanted.serve) info_of(wanted).placements.push_back({wanted.position, wanted.rotation, wanted.scale});
        return {};
    }

    tl::expected<Level, Fault> load_level(const Import& wanted) {
        const std::filesystem::path name = served_name(wanted.file);
        const std::size_t room = max_bodies_ - std::min(max_bodies_, scene_.bodies.size());
        Result<Level> level = read_level(wanted, folder_, wanted.serve ? name.generic_string() : "", room);
        if (!level) return tl::unexpected(Fault{quote(wanted.file) + ": " + level.error().message, "file"});
        level->parts.push_back({name.filename().string(), folder_ / wanted.file});
        for (const Level::Part& part : level->parts) {
            Check fault = wanted.serve ? serve(name.parent_path() / part.name, part.path) : Check{};
            if (fault) return tl::unexpected(std::move(*fault).inside("file"));
            note_input(part.path);
        }
        if (wanted.serve) info_of(wanted).body_nodes = level->body_nodes;
        for (BodyDef& body : level->bodies) body.visual.resize(first_bytes(body.visual, max_visual_bytes).size());
        for (const std::string& note : level->notes) scene_.origin.notes.push_back(escape(wanted.file) + ": " + note);
        return std::move(*level);
    }

    /// The level must be served already.
    FileInfo& info_of(const Import& level) {
        const std::string name = served_name(level.file).generic_string();
        return std::ranges::find(scene_.files, name, [](const ServedFile& file) { return file.info.name; })->info;
    }

    Check serve(const std::filesystem::path& as, const std::filesystem::path& path) {
        const std::string name = as.lexically_normal().generic_string();
        if (Check fault = check_word(name, max_served_name_bytes)) return fault;
        Result<ServedFile> file = read_served(name, std::filesystem::absolute(path));
        if (!file) return Fault{quote(name) + ": " + file.error().message};
        hashes_[file->path] = file->info.hash;
        for (const ServedFile& known : scene_.files) {
            if (known.info.name != name) continue;
            if (known.info.hash == file->info.hash) return {};
            return Fault{"the scene serves two different files as " + quote(name)};
        }
        served_bytes_ += file->info.size;
        scene_.files.push_back(std::move(*file));
        if (scene_.files.size() <= max_served_files && served_bytes_ <= max_served_bytes) return {};
        return Fault{"a scene may serve at most " + std::to_string(max_served_files) + " files, of " +
                     std::to_string(max_served_bytes) + " bytes in all"};
    }

    void note_input(const std::filesystem::path& path) {
        const auto [entry, is_new] = hashes_.try_emplace(std::filesystem::absolute(path));
        if (is_new) entry->second = content_hash(read_asset(path, max_mesh_file_bytes).value_or(""));
    }

    Scene& scene_;
    std::filesystem::path folder_;
    std::size_t max_bodies_;
    MeshFiles meshes_;
    std::map<std::filesystem::path, std::string> hashes_;
    std::size_t served_bytes_ = 0;
};

}  // namespace

std::string content_hash(std::string_view bytes) {
    std::array<unsigned char, crypto_hash_sha256_BYTES> hash{};
    crypto_hash_sha256(hash.data(), reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
    std::array<char, 2 * crypto_hash_sha256_BYTES + 1> digits{};
    return sodium_bin2hex(digits.data(), digits.size(), hash.data(), hash.size());
}

Check read_inputs(Scene& scene, const std::filesystem::path& file, const std::string& text_hash,
                  std::size_t max_bodies) {
    InputReader reader(scene, file.parent_path(), max_bodies);
    if (Check fault = reader.read_all()) return fault;
    SceneOrigin& origin = scene.origin;
    origin.file = std::filesystem::absolute(file);
    origin.inputs = {origin.file};
    std::string hashes = text_hash;
    for (const auto& [path, hash] : reader.hashes()) {
        origin.inputs.push_back(path);
        hashes += hash;
    }
    origin.digest = content_hash(hashes);
    return {};
}

std::vector<std::filesystem::path> files_of(const SceneOrigin& origin, const std::optional<Script>& script,
                                            const std::optional<Script>& control) {
    std::vector<std::filesystem::path> files = origin.inputs;
    if (origin.file.empty()) return files;
    if (files.empty()) files.push_back(origin.file);
    for (const std::optional<Script>* one : {&script, &control}) {
        if (!*one) continue;
        files.push_back((*one)->file);
        for (const auto& [path, source] : (*one)->modules) files.push_back(origin.file.parent_path() / path);
    }
    return files;
}

Result<ServedFile> read_again(ServedFile file) {
    Result<ServedFile> now = read_served(file.info.name, file.path);
    if (now && now->info.hash != file.info.hash) return fail("it has changed since the world was made");
    if (now) now->info = std::move(file.info);
    return now;
}

}  // namespace tumble::server
