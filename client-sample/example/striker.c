/*
 * Plays the gallery's football through the C API, with prediction, until somebody scores. First it tries to cheat, and
 * is refused.
 * Usage: striker [HOST:PORT [udp|tls]]. A server with a key needs a connect token in TUMBLE_TOKEN. TLS trusts the
 * system's certificates, or those in the file that TUMBLE_CA_FILE names.
 */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tumble.h>

static void check(TumbleStatus status) {
    if (status == TUMBLE_OK) return;
    fprintf(stderr, "striker: %s\n", tumble_last_error());
    exit(1);
}

static TumbleVec3 toward(TumbleVec3 from, double x, double z, double length) {
    const double scale = length / fmax(hypot(x - from.x, z - from.z), 1e-9);
    const TumbleVec3 way = {(x - from.x) * scale, 0, (z - from.z) * scale};
    return way;
}

/* Runs to just behind the ball, and kicks it at the goal. */
static void play(TumbleClient* client, TumbleId character) {
    TumbleBody me = {.size = sizeof me};
    TumbleBody ball = {.size = sizeof ball};
    TumbleInput input = {.size = sizeof input};
    if (tumble_get_body(client, character, &me) != TUMBLE_OK) return;
    if (tumble_find_body(client, "ball", &ball) != TUMBLE_OK) return;

    input.aim = toward(ball.position, strcmp(me.tag, "red") == 0 ? 19 : -19, 0, 1);
    input.move = toward(me.position, ball.position.x - input.aim.x, ball.position.z - input.aim.z, 5);
    input.pressed = hypot(ball.position.x - me.position.x, ball.position.z - me.position.z) < 2;
    check(tumble_set_input(client, &input));
}

typedef struct Corrections {
    unsigned count;
    double metres;
} Corrections;

/* Adds up how far the server's news moves the predicted character. */
static void measure(const TumbleClient* client, TumbleId character, Corrections* sum) {
    TumbleBody me = {.size = sizeof me};
    if (tumble_get_body(client, character, &me) != TUMBLE_OK || !(me.flags & TUMBLE_BODY_RECONCILED)) return;
    ++sum->count;
    sum->metres += me.correction;
}

static void cheat(TumbleClient* client) {
    TumbleBody ball = {.size = sizeof ball};
    const TumbleVec3 shove = {60, 0, 0};
    check(tumble_find_body(client, "ball", &ball));
    check(tumble_impulse(client, ball.id, &shove, NULL, NULL));
}

static void show_score(const TumbleClient* client) {
    const char* red = NULL;
    const char* blue = NULL;
    check(tumble_get_value(client, "red", &red));
    check(tumble_get_value(client, "blue", &blue));
    printf("red %s, blue %s\n", red, blue);
}

/* Returns whether the client is still open. */
static int take(TumbleClient* client, const TumbleNotice* notice, TumbleId* character, int* scored) {
    TumbleSession session = {.size = sizeof session};
    TumbleBody body = {.size = sizeof body};
    check(tumble_get_session(client, &session));
    switch (notice->kind) {
        case TUMBLE_NOTICE_JOINED: cheat(client); break;
        case TUMBLE_NOTICE_BODY_SPAWNED:
            if (tumble_get_body(client, notice->body, &body) != TUMBLE_OK) break;
            if (body.owner == session.player) *character = body.id;
            break;
        case TUMBLE_NOTICE_RESULT:
            if (notice->text[0] != '\0') printf("refused: %s\n", notice->text);
            if (!(session.flags & TUMBLE_SESSION_JOINED)) check(tumble_close(client));
            break;
        case TUMBLE_NOTICE_MESSAGE:
            printf("%s\n", notice->text);
            if (strcmp(notice->name, "goal") != 0) break;
            show_score(client);
            if (session.prediction_problem[0] != '\0') printf("prediction: %s\n", session.prediction_problem);
            *scored = 1;
            check(tumble_close(client));
            break;
        case TUMBLE_NOTICE_CLOSED:
            if (notice->code != TUMBLE_CLOSE_LEFT) fprintf(stderr, "striker: %s\n", notice->text);
            return 0;
        default: break;
    }
    return 1;
}

int main(int argc, char** argv) {
    const char* transport = argc > 2 ? argv[2] : "udp";
    TumbleOptions options = {.size = sizeof options, .name = "striker", .token = getenv("TUMBLE_TOKEN")};
    const TumbleJoin terms = {.size = sizeof terms, .flags = TUMBLE_JOIN_PREDICT};
    TumbleClient* client = NULL;
    Corrections corrections = {0, 0};
    TumbleId character = 0;
    int open = 1;
    int scored = 0;
    if (strcmp(transport, "tls") == 0) {
        options.flags = TUMBLE_CONNECT_TCP | TUMBLE_CONNECT_TLS;
        options.ca_file = getenv("TUMBLE_CA_FILE");
    } else if (strcmp(transport, "udp") != 0) {
        fprintf(stderr, "striker: the transport is udp or tls, not %s\n", transport);
        return 2;
    }
    check(tumble_connect(argc > 1 ? argv[1] : "localhost:7777", &options, &client));
    check(tumble_join(client, "main", &terms, NULL));

    while (open) {
        uint32_t count = 0;
        check(tumble_poll(client, 1.0 / 60, &count)); /* A game would pass 0, once a frame. */
        for (uint32_t i = 0; i < count; ++i) {
            TumbleNotice notice = {.size = sizeof notice};
            check(tumble_get_notice(client, i, &notice));
            open = take(client, &notice, &character, &scored);
        }
        if (!open || scored) continue;
        measure(client, character, &corrections);
        play(client, character);
    }
    if (corrections.count > 0) {
        printf("predicted: %u snapshots moved the player by %.1f mm on average\n", corrections.count,
               1000 * corrections.metres / corrections.count);
    }
    tumble_destroy(client);
    return scored ? 0 : 1;
}
