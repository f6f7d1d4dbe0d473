#include "server/assets/scene_file.hpp"

#include <limits>

#include "protocol/json/long_list.hpp"
#include "protocol/json/read.hpp"
#include "protocol/message/descriptions.hpp"
#include "protocol/message/text.hpp"
#include "sdk/io/text_decoder.hpp"
#include "server/assets/asset_files.hpp"
#include "server/assets/scene_inputs.hpp"
#include "server/sim/texts.hpp"

namespace tumble::server {
namespace {

Check read_scheduled(const json::Value& value, ScheduledCommand& out) {
    static constexpr auto envelope = reflect::choices("tick", "id");
    if (Check fault = json::read_command(value, envelope, out.id, out.command)) return fault;
    return json::read_key(value, "tick", out.tick);
}

Check check_version(const json::Value& root) {
    std::uint32_t version = 1;
    if (Check fault = json::read_key(root, "version", version)) return fault;
    if (version >= 1 && version <= scene_version) return {};
    return Fault{
        "is " + std::to_string(version) + ", but this program reads scenes of version " + std::to_string(scene_version),
        "version"};
}

Check read_script_name(const json::Value& value, Script& out) {
    if (Check fault = json::read(value, out.name)) return fault;
    const std::filesystem::path path = out.name;
    if (!is_printable(out.name) || lower_case(path.extension().string()) != ".lua")
        return Fault{"must be the name of a .lua file"};
    return stays_inside(path) ? Check{} : Fault{"must lie within the scene's folder"};
}

Check read_file_names(const json::Value& root, std::vector<ServedFile>& out) {
    std::vector<std::string> names;
    if (Check fault = json::read_key(root, "files", names)) return fault;
    for (std::string& name : names) {
        if (!stays_inside(name)) return Fault{"must lie within the scene's folder"}.inside(out.size()).inside("files");
        out.push_back({{std::move(name)}});
    }
    return {};
}

Check read_scene(const json::Value& root, Scene& out) {
    if (root.kind() != json::Kind::Object) return json::mismatch("an object", root).inside("a scene");
    // The version comes first, since it explains a newer file's unknown keys.
    if (Check fault = check_version(root)) return fault;
    static constexpr auto keys =
        reflect::choices("version", "world", "bodies", "joints", "fields", "commands", "rules", "control", "import",
                         "prefabs", "instances", "markers", "files", "params", "seed", "$schema");
    if (Check fault = json::check_keys(root, keys)) return fault;
    std::string ignored_schema;
    if (Check fault = json::read_key(root, "$schema", ignored_schema)) return fault;
    if (Check fault = json::read_key(root, "world", out.world)) return fault;
    if (Check fault = json::read_key(root, "bodies", out.bodies)) return fault;
    if (Check fault = json::read_key(root, "joints", out.joints)) return fault;
    if (Check fault = json::read_key(root, "fields", out.fields)) return fault;
    if (Check fault = json::read_key(root, "import", out.imports)) return fault;
    if (Check fault = json::read_key(root, "prefabs", out.prefabs)) return fault;
    if (Check fault = json::read_key(root, "instances", out.instances)) return fault;
    if (Check fault = json::read_key(root, "markers", out.markers)) return fault;
    if (Check fault = read_file_names(root, out.files)) return fault;
    if (Check fault = json::read_key(root, "seed", out.seed)) return fault;
    if (const json::Value* params = root.find("params")) out.params = json::text_of(*params);
    if (Check fault = check_params(out.params, out.seed)) return fault;
    for (const auto& [key, script] : {std::pair("rules", &out.script), std::pair("control", &out.control)}) {
        const json::Value* name = root.find(key);
        if (Check fault = name ? read_script_name(*name, script->emplace()) : Check{})
            return inside(key, std::move(fault));
    }
    const json::Value* commands = root.find("commands");
    return commands ? inside("commands", json::read_list(*commands, out.commands, read_scheduled)) : Check{};
}

Result<Scene> scene_from_utf8(std::string text) {
    const auto document = json::Document::parse(std::move(text));
    if (!document) return tl::unexpected(document.error());
    Scene scene;
    if (const Check fault = read_scene(document->root(), scene)) return fail(fault->message());
    return scene;
}

/// The error is the one that a simulation would give on reaching the first item too many.
Result<std::string> within_limits(std::string text, const SimulationLimits& limits) {
    static constexpr auto lists = reflect::choices("bodies", "joints");
    const std::optional<std::string_view> list = json::find_long_list(text, lists, limits.max_bodies);
    if (!list) return text;
    const std::string problem =
        "the world is at its limit of " + std::to_string(limits.max_bodies) + ' ' + std::string(*list);
    return fail(Fault{problem}.inside(limits.max_bodies).inside(*list).message());
}

}  // namespace

Result<Scene> parse_scene(std::string_view text) { return to_utf8(std::string(text)).and_then(scene_from_utf8); }

Result<Scene> load_scene(const std::filesystem::path& file) {
    return load_scene(file, {.max_bodies = std::numeric_limits<std::size_t>::max()});
}

Result<Scene> load_scene(const std::filesystem::path& file, const SimulationLimits& limits) {
    std::string text_hash;
    const auto check_size = [&](std::string text) {
        text_hash = content_hash(text);
        return within_limits(std::move(text), limits);
    };
    Result<Scene> scene = read_text_asset(file, json::max_bytes).and_then(check_size).and_then(scene_from_utf8);
    if (const Check fault = scene ? read_inputs(*scene, file, text_hash, limits.max_bodies) : Check{})
        scene = fail(fault->message());
    if (!scene) return fail(escape(file.string()) + ": " + scene.error().message);
    return scene;
}

Result<std::unique_ptr<Simulation>> load_simulation(const std::filesystem::path& file, const SimulationLimits& limits) {
    Result<Scene> scene = load_scene(file, limits);
    if (!scene) return tl::unexpected(scene.error());
    auto sim = Simulation::create(std::move(*scene), limits);
    if (!sim) return fail(escape(file.string()) + ": " + sim.error().message);
    return sim;
}

}  // namespace tumble::server
