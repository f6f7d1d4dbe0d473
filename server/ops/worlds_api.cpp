#include "protocol/json/read.hpp"
#include "protocol/json/write.hpp"
#include "protocol/message/descriptions.hpp"
#include "protocol/message/text.hpp"
#include "server/ops/routes.hpp"

namespace tumble::server {
namespace {

constexpr std::string_view worlds_path = "/api/v1/worlds";

WebResponse json_response(unsigned status, std::string body) {
    return {status, std::move(body) + '\n', "application/json"};
}

WebResponse api_error(unsigned status, std::string_view message) {
    return json_response(status, R"({"error":)" + json::to_text(escape(message)) + '}');
}

WebResponse with_header(WebResponse response, std::string name, std::string value) {
    response.headers.emplace_back(std::move(name), std::move(value));
    return response;
}

WebResponse wrong_method(const std::string& allowed) {
    return with_header(api_error(405, "this path takes " + allowed), "Allow", allowed);
}

/// Every key is written, so that a reader need know no defaults.
std::string world_json(const WorldInfo& world) {
    std::string out = "{";
    json::write_key(out, "name", world.name);
    json::write_key(out, "players", world.players);
    json::write_key(out, "bodies", world.bodies);
    json::write_key(out, "tick", world.tick);
    json::write_key(out, "tick_rate", world.settings.tick_rate);
    json::write_key(out, "paused", world.paused);
    json::write_key(out, "speed", world.speed);
    return out + '}';
}

/// A world with its seed, its values and its result.
std::string match_json(const WorldRegistry::Finished& world, bool deleted) {
    std::string out = world_json(world.info);
    out.pop_back();
    json::write_key(out, "seed", world.seed);
    json::write_key(out, "finished", !world.result.empty());
    json::write_key(out, "deleted", deleted);
    out += R"(,"result":)" + (world.result.empty() ? "null" : world.result) + R"(,"values":{)";
    for (const auto& [key, value] : world.values) {
        json::separate(out);
        out += json::to_text(key) + ':' + json::to_text(value);
    }
    return out + "}}";
}

std::string worlds_json(const std::vector<WorldInfo>& worlds) {
    std::string out = R"({"worlds":[)";
    for (const WorldInfo& world : worlds) {
        json::separate(out);
        out += world_json(world);
    }
    return out + "]}";
}

/// A recipe with neither a scene nor a scene's name is for the server's own scene.
Result<WorldRegistry::Recipe> read_new_world(std::string_view body) {
    const Result<json::Document> document = json::Document::parse(std::string(body));
    if (!document) return tl::unexpected(document.error());
    const json::Value& root = document->root();
    constexpr std::array<std::string_view, 6> keys{"name", "scene", "world", "lasting", "params", "seed"};
    WorldRegistry::Recipe wanted;
    std::optional<std::string> scene;
    std::optional<WorldSettings> settings;
    Check fault = json::check_keys(root, keys);
    if (!fault && root.find("name") == nullptr) fault = Fault{"is required", "name"};
    if (!fault) fault = json::read_key(root, "name", wanted.name);
    if (!fault) fault = json::read_key(root, "scene", scene);
    if (!fault) fault = json::read_key(root, "world", settings);
    if (!fault) fault = json::read_key(root, "lasting", wanted.lasting);
    if (!fault) fault = json::read_key(root, "seed", wanted.seed);
    if (!fault && scene && scene->empty()) fault = Fault{"must not be empty", "scene"};
    if (!fault && scene && settings) fault = Fault{"a scene has its own settings; leave one of the two out", "world"};
    if (fault) return fail(fault->message());

    if (const json::Value* params = root.find("params")) wanted.params = json::text_of(*params);
    if (settings) wanted.scene = std::make_shared<const Scene>(Scene{.world = *settings});
    wanted.scene_name = scene.value_or("");
    return wanted;
}

}  // namespace

std::optional<WebResponse> Routes::answer_api(const WebRequest& request, const WebResponder& respond) {
    const OperatorAccess& access = context_.access;
    if (!access.has_token()) return api_error(403, "the API is off: the server has no api.token or api.token_file");
    if (!access.is_confidential(request)) return api_error(403, "from outside private_networks the API needs TLS");
    if (!access.shows_token(request)) {
        context_.log(LogLevel::Info, "the API refused " + request.client.ip_text() + ", which lacks the token");
        return with_header(api_error(401, "send the API's token as \"Authorization: Bearer TOKEN\""),
                           "WWW-Authenticate", "Bearer");
    }
    if (request.path == worlds_path) {
        if (request.method == "GET") return json_response(200, worlds_json(context_.host.worlds().list()));
        return request.method == "POST" ? create_world(request, respond) : wrong_method("GET, POST");
    }
    if (request.path.starts_with(worlds_path) && request.path[worlds_path.size()] == '/') {
        return answer_world(request, std::string(request.path.substr(worlds_path.size() + 1)));
    }
    return api_error(404, "no such path; the API has " + std::string(worlds_path));
}

WebResponse Routes::answer_world(const WebRequest& request, const std::string& name) {
    if (request.method != "GET" && request.method != "DELETE") return wrong_method("GET, DELETE");
    WorldRegistry& worlds = context_.host.worlds();
    const World* world = worlds.find(name);
    const WorldRegistry::Finished* finished = worlds.find_finished(name);
    if (world == nullptr && finished == nullptr) return api_error(404, "no world named " + quote(name));
    const std::string answer =
        world != nullptr
            ? match_json({world->info(), world->seed(), world->values(), world->result}, request.method == "DELETE")
            : match_json(*finished, true);
    if (request.method == "DELETE") {
        if (context_.lifecycle.closing()) return api_error(503, "the server is stopping");
        worlds.remove(name);
        worlds.forget_finished(name);
        context_.log(LogLevel::Info, "the API deletes world " + quote(name) + " for " + request.client.ip_text());
    }
    return json_response(200, answer);
}

std::optional<WebResponse> Routes::create_world(const WebRequest& request, const WebResponder& respond) {
    WorldRegistry& worlds = context_.host.worlds();
    Result<WorldRegistry::Recipe> wanted = read_new_world(request.body);
    if (!wanted) return api_error(400, wanted.error().message);
    if (worlds.is_taken(wanted->name)) {
        return api_error(409, "name: there is already a world named " + quote(wanted->name));
    }
    if (!context_.host.players().admitting) return api_error(503, "the server is draining");

    const auto finish = [this, respond, client = request.client](const Result<WorldInfo>& world) {
        if (!world) return respond(api_error(400, world.error().message));
        context_.log(LogLevel::Info, "the API made world " + quote(world->name) + " for " + client.ip_text());
        respond(with_header(json_response(201, world_json(*world)), "Location",
                            std::string(worlds_path) + '/' + world->name));
    };
    if (!wanted->scene && wanted->scene_name.empty()) wanted->scene = scene_;
    const Result<void> started = worlds.create(std::move(*wanted), finish);
    if (!started) return api_error(worlds.full() ? 503 : 400, started.error().message);
    return {};
}

}  // namespace tumble::server
