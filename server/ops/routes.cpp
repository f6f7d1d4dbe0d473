#include "server/ops/routes.hpp"

#include "server/ops/metrics.hpp"

namespace tumble::server {
namespace {

WebResponse probe_response(const Result<void>& state) {
    return state ? WebResponse{200, "ok\n"} : WebResponse{503, state.error().message + '\n'};
}

}  // namespace

bool Routes::answer(const WebRequest& request, const WebResponder& respond) {
    if (request.path.starts_with("/api/")) {
        if (std::optional<WebResponse> response = answer_api(request, respond)) respond(std::move(*response));
        return true;
    }
    const bool file = request.path.starts_with("/files/");
    if (!file && request.path != "/healthz" && request.path != "/readyz" && request.path != "/metrics") return false;
    if (request.method == "GET") {
        respond(file ? answer_file(request) : answer_probe(request));
    } else {
        respond(WebResponse{.status = 405, .body = "use GET\n", .headers = {{"Allow", "GET, HEAD"}}});
    }
    return true;
}

WebResponse Routes::answer_probe(const WebRequest& request) {
    if (request.path == "/metrics") return answer_metrics(request);
    return probe_response(request.path == "/healthz" ? context_.lifecycle.healthy() : context_.lifecycle.ready());
}

WebResponse Routes::answer_metrics(const WebRequest& request) {
    const OperatorAccess& access = context_.access;
    if (!access.is_private(request) && !(request.secure && access.shows_token(request))) {
        return {403, "metrics are for private_networks, or for the API's token over TLS\n"};
    }
    const Vitals vitals{context_.lifecycle.healthy().has_value(), context_.lifecycle.ready().has_value()};
    return {200, metrics_text(context_.host.statistics(), vitals), "text/plain; version=0.0.4; charset=utf-8"};
}

}  // namespace tumble::server
