/* Uses every function of the C API, over UDP. Usage: c HOST:PORT ADMIN_SECRET */

#include <string.h>
#include <tumble.h>

#include "check.h"

#define OK(call) CHECK((call) == TUMBLE_OK)
#define SAME(a, b) (strcmp(a, b) == 0)

static TumbleClient* client;
static TumbleRequest request;

/* The next notice of that kind. A result is that of the latest request. */
static TumbleNotice next(int32_t kind) {
    static uint32_t index, count;
    for (;;) {
        while (index == count) {
            OK(tumble_poll(client, 0.002, &count));
            index = 0;
        }
        TumbleNotice notice = {.size = sizeof notice};
        OK(tumble_get_notice(client, index++, &notice));
        if (notice.kind == kind && (kind != TUMBLE_NOTICE_RESULT || notice.request == request)) return notice;
        CHECK(notice.kind != TUMBLE_NOTICE_CLOSED);
    }
}

static TumbleNotice done(TumbleStatus status) {
    OK(status);
    const TumbleNotice result = next(TUMBLE_NOTICE_RESULT);
    CHECK(SAME(result.text, "") && strstr(result.json, "\"ok\":true") != NULL);
    return result;
}

static void look(TumbleId ball) {
    TumbleSession session = {.size = sizeof session};
    OK(tumble_get_session(client, &session));
    CHECK(session.state == TUMBLE_STATE_CONNECTED && session.role == TUMBLE_ROLE_ADMIN && session.tick_rate == 60);
    CHECK((session.flags & TUMBLE_SESSION_JOINED) != 0 && session.bytes_sent > 0 && SAME(session.world, "main"));

    TumbleBody bodies[2] = {{.size = sizeof bodies[0]}};
    uint32_t count = 0;
    OK(tumble_get_bodies(client, bodies, 2, &count));
    CHECK(count > 2 && SAME(bodies[0].name, "floor") && bodies[0].motion == TUMBLE_MOTION_STATIC &&
          bodies[1].mass == 2);
    TumbleBody body = {.size = sizeof body};
    OK(tumble_find_body(client, "ball", &body));
    CHECK(body.id == ball && body.owner == session.player && body.position.y > 0.4 && SAME(body.tag, "toy"));
    OK(tumble_get_body(client, ball, &body));
    CHECK(tumble_find_body(client, "nobody", &body) == TUMBLE_NOT_FOUND && !SAME(tumble_last_error(), ""));

    const char* text = NULL;
    OK(tumble_get_shape(client, ball, &text));
    CHECK(strstr(text, "sphere") != NULL);
    OK(tumble_get_value(client, "phase", &text));
    CHECK(SAME(text, "1"));
    OK(tumble_get_key(client, 0, &text));
}

int main(int argc, char** argv) {
    CHECK(argc == 3 && tumble_abi_version() >> 16 == TUMBLE_ABI_VERSION >> 16 && !SAME(tumble_version(), ""));
    const TumbleOptions options = {.size = sizeof options,
                                   .flags = TUMBLE_CONNECT_EARLY_EVENTS,
                                   .timeout = 60,
                                   .name = "sample",
                                   .admin_secret = argv[2]};
    OK(tumble_connect(argv[1], &options, &client));
    done(tumble_create_world(client, "side", "{\"tick_rate\": 20}", &request));
    OK(tumble_list_worlds(client, NULL));
    CHECK(strstr(next(TUMBLE_NOTICE_WORLDS).json, "side") != NULL);
    const TumbleJoin terms = {.size = sizeof terms, .flags = TUMBLE_JOIN_VELOCITIES, .view_radius = 100};
    OK(tumble_join(client, "main", &terms, NULL));
    CHECK(SAME(next(TUMBLE_NOTICE_JOINED).name, "main"));

    const TumbleVec3 up = {0, 1, 0};
    const char* def = "{\"name\": \"ball\", \"tag\": \"toy\", \"shape\": {\"type\": \"sphere\", \"radius\": 0.5}}";
    const TumbleId ball = done(tumble_spawn(client, def, &up, NULL, NULL, &request)).body;
    TumbleNotice contact = next(TUMBLE_NOTICE_CONTACT_BEGIN);
    while (contact.other != ball) contact = next(TUMBLE_NOTICE_CONTACT_BEGIN);
    /* It fell 0.5 m, and so lands at sqrt(2 g h), which is 3.16 m/s. */
    CHECK(contact.speed > 2.86 && contact.speed < 3.46 && contact.normal.y > 0.99 && contact.impulse > 0);
    look(ball);

    const TumbleRay ray = {.size = sizeof ray, .from = {5, 1, 0}, .to = {5, -1, 0}, .ignore = ball, .mask = 1};
    const TumbleNotice hit = done(tumble_ray_cast(client, &ray, &request));
    CHECK(hit.body == contact.body && hit.t > 0.499 && hit.t < 0.501 && hit.point.x == 5);
    done(tumble_impulse(client, ball, &up, NULL, &request));
    done(tumble_force(client, ball, &up, NULL, 2, &request));
    done(tumble_set(client, ball, &up, NULL, NULL, NULL, &request));
    done(tumble_command(client, "{\"type\": \"torque\", \"body\": \"ball\", \"torque\": [0, 1, 0]}", &request));
    done(tumble_set_view(client, 50, NULL, ball, &request));
    done(tumble_despawn(client, ball, &request));

    OK(tumble_send_message(client, "echo", "hello", NULL));
    CHECK(SAME(next(TUMBLE_NOTICE_MESSAGE).text, "hello"));
    const TumbleInput input = {.size = sizeof input, .held = 1, .move = {1, 0, 0}};
    OK(tumble_set_input(client, &input));
    CHECK(SAME(next(TUMBLE_NOTICE_MESSAGE).name, "input"));

    done(tumble_leave(client, &request));
    OK(tumble_close(client));
    CHECK(next(TUMBLE_NOTICE_CLOSED).code == TUMBLE_CLOSE_LEFT);
    tumble_destroy(client);
    return 0;
}
