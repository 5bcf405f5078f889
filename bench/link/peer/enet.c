/* Sends 16-byte rows at 60 Hz over ENet and prints how late each one arrived, in ms.
 *   enet host|client enet-reliable|enet-repeat PORT TICKS
 * ENet runs with its defaults and is flushed after each tick's send. */
#include <enet/enet.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { ROWS, INPUTS, CONTROL, CHANNELS };
enum { MAX_REPEAT = 64, GRACE = 300 };
#define TICK (1000000000LL / 60)
#define RELIABLE ENET_PACKET_FLAG_RELIABLE

typedef struct __attribute__((packed)) { uint32_t tick; int64_t made; uint32_t pad; } Row;
typedef struct { uint32_t next, tick, inputs[3]; } Input;

static ENetHost *self;
static ENetPeer *peer;

static int64_t now(void) { struct timespec t; clock_gettime(CLOCK_MONOTONIC, &t); return t.tv_sec * 1000000000LL + t.tv_nsec; }

static void put(int channel, const void *data, size_t size, int flags) {
    ENetPacket *p = enet_packet_create(data, size, flags);
    if (enet_peer_send(peer, channel, p) < 0) enet_packet_destroy(p);
    enet_host_flush(self);
}

/* Services ENet until a packet arrives (1) or the time is reached (0). */
static int receive(ENetEvent *e, int64_t until) {
    for (int64_t left; (left = until - now()) > 0;) {
        if (enet_host_service(self, e, (left + 999999) / 1000000) <= 0) continue;
        if (e->type == ENET_EVENT_TYPE_RECEIVE) return 1;
    }
    return 0;
}

static void await(ENetEventType type) {
    ENetEvent e;
    for (int i = 0; i < 1500; i++)
        if (enet_host_service(self, &e, 10) > 0 && e.type == type) { peer = e.peer; return; }
    fputs("no connection\n", stderr);
    exit(1);
}

static void host(int repeat, int ticks) {
    Row *rows = calloc(ticks + GRACE, sizeof *rows);
    int acked = 0;
    ENetEvent e;
    await(ENET_EVENT_TYPE_RECEIVE);
    put(ROWS, "w", 1, RELIABLE);
    int64_t start = now();
    for (int t = 0; t < ticks + GRACE && acked < ticks; t++) {
        for (; receive(&e, start + t * TICK); enet_packet_destroy(e.packet)) {
            Input *in = (Input *)e.packet->data;
            if ((int)in->next > acked) acked = in->next;
        }
        rows[t] = (Row){t, start + t * TICK, 0};
        int n = t + 1 - acked;
        if (repeat) put(INPUTS, rows + acked, (n < MAX_REPEAT ? n : MAX_REPEAT) * sizeof *rows, 0);
        else put(ROWS, rows + t, sizeof *rows, RELIABLE);
    }
}

static void client(ENetAddress *to, int ticks) {
    double *delays = calloc(ticks + GRACE, sizeof *delays);
    int next = 0;
    ENetEvent e;
    enet_host_connect(self, to, CHANNELS, 0);
    await(ENET_EVENT_TYPE_CONNECT);
    put(CONTROL, "h", 1, RELIABLE);
    await(ENET_EVENT_TYPE_RECEIVE);
    int64_t start = now();
    for (int t = 0, linger = 18; t < ticks + GRACE && (next < ticks || linger--); t++) {
        for (; receive(&e, start + t * TICK); enet_packet_destroy(e.packet)) {
            Row *r = (Row *)e.packet->data;
            for (size_t i = 0; i < e.packet->dataLength / sizeof *r; i++)
                if ((int)r[i].tick == next) delays[next++] = (now() - r[i].made) / 1e6;
        }
        put(INPUTS, &(Input){next, t, {0}}, sizeof(Input), 0);
    }
    for (int i = 0; i < next && i < ticks; i++) printf("%.3f\n", delays[i]);
}

int main(int argc, char **argv) {
    if (argc != 5 || enet_initialize()) return fputs("usage: enet host|client PROTO PORT TICKS\n", stderr), 2;
    int is_host = !strcmp(argv[1], "host");
    ENetAddress to = {.port = atoi(argv[3])};
    enet_address_set_host_ip(&to, "127.0.0.1");
    ENetAddress local = {to.host, is_host ? to.port : 0};
    if (!(self = enet_host_create(&local, 1, CHANNELS, 0, 0))) return fputs("cannot bind\n", stderr), 1;
    if (is_host) host(!strcmp(argv[2], "enet-repeat"), atoi(argv[4]));
    else client(&to, atoi(argv[4]));
    return 0;
}
