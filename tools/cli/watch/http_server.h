/* Answers GET and HEAD on one address. No client can make it wait, or hold more than its share. */
#ifndef CLI_WATCH_HTTP_SERVER_H
#define CLI_WATCH_HTTP_SERVER_H

#include <netinet/in.h>
#include <stdbool.h>
#include <stdio.h>

struct event_base;
struct http_server;

struct listen_address {
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    };
};

/* PORT, localhost:PORT, 127.0.0.1:PORT, [::1]:PORT, or :PORT for every IPv4 address. */
bool parse_listen_address(struct listen_address *address, const char *text);

enum http_status {
    STATUS_OK = 200,
    STATUS_NOT_FOUND = 404,
    STATUS_NOT_ALLOWED = 405,
    STATUS_FAILED = 500,
    STATUS_UNAVAILABLE = 503
};

/* Writes the body for a path. *content_type starts as plain text. */
typedef enum http_status (*http_answer_fn)(void *context, const char *path, FILE *body,
                                           const char **content_type);

/* NULL after a failure, which errno tells. */
struct http_server *http_server_start(struct event_base *base, const struct listen_address *address,
                                      http_answer_fn answer, void *context);
void http_server_stop(struct http_server *server); /* Accepts NULL. */
/* Such as "http://127.0.0.1:9400", with the port that the system chose if 0 was asked for. */
const char *http_server_url(const struct http_server *server);

#endif
