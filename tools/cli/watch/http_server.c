#include "watch/http_server.h"

#include <arpa/inet.h>
#include <errno.h>
#include <event2/buffer.h>
#include <event2/bufferevent.h>
#include <event2/event.h>
#include <event2/http.h>
#include <event2/listener.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_CONNECTIONS = 64,
    MOST_REQUEST_BYTES = 16 * 1024,
    IDLE_S = 10,
    HIGHEST_PORT = 65535,
    EVERY_METHOD = 0xffff
};

struct http_server {
    struct evhttp *http;
    http_answer_fn answer;
    void *context;
    struct bufferevent *connections[MOST_CONNECTIONS]; /* The oldest first. */
    size_t connection_count;
    char url[sizeof "http://[]:65535" + INET6_ADDRSTRLEN];
};

bool parse_listen_address(struct listen_address *address, const char *text)
{
    const char *colon = strrchr(text, ':'), *digits = colon ? colon + 1 : text;
    char host[INET6_ADDRSTRLEN + 2] = "localhost", *end;
    unsigned long port = strtoul(digits, &end, 10);
    if (*digits < '0' || *digits > '9' || *end || port > HIGHEST_PORT ||
        (colon &&
         snprintf(host, sizeof host, "%.*s", (int)(colon - text), text) >= (int)sizeof host))
        return false;
    size_t length = strlen(host);
    if (length > 2 && host[0] == '[' && host[length - 1] == ']') {
        host[length - 1] = '\0';
        address->v6 =
            (struct sockaddr_in6){.sin6_family = AF_INET6, .sin6_port = htons((uint16_t)port)};
        return inet_pton(AF_INET6, host + 1, &address->v6.sin6_addr) == 1;
    }
    address->v4 = (struct sockaddr_in){.sin_family = AF_INET, .sin_port = htons((uint16_t)port)};
    const char *number = length == 0                      ? "0.0.0.0"
                         : strcmp(host, "localhost") == 0 ? "127.0.0.1"
                                                          : host;
    return inet_pton(AF_INET, number, &address->v4.sin_addr) == 1;
}

/* evhttp takes its callbacks off a connection that it is done with. */
static bool is_done_with(struct bufferevent *connection)
{
    bufferevent_event_cb on_event;
    bufferevent_getcb(connection, NULL, NULL, &on_event, NULL);
    return !on_event;
}

/* evhttp has no limit on connections. The oldest gives way, so that idle ones shut nobody out. */
static void make_room(struct http_server *server)
{
    size_t kept = 0;
    for (size_t i = 0; i < server->connection_count; i++) {
        struct bufferevent *connection = server->connections[i];
        if (is_done_with(connection))
            bufferevent_decref(connection);
        else
            server->connections[kept++] = connection;
    }
    server->connection_count = kept;
    if (kept == MOST_CONNECTIONS) {
        bufferevent_trigger_event(server->connections[0], BEV_EVENT_ERROR, 0);
        bufferevent_decref(server->connections[0]);
        memmove(server->connections, server->connections + 1,
                --server->connection_count * sizeof(struct bufferevent *));
    }
}

static struct bufferevent *make_connection(struct event_base *base, void *context)
{
    struct http_server *server = context;
    make_room(server);
    struct bufferevent *connection = bufferevent_socket_new(base, -1, BEV_OPT_CLOSE_ON_FREE);
    if (connection) {
        bufferevent_incref(server->connections[server->connection_count++] = connection);
        /* evhttp goes on reading while it answers. */
        bufferevent_setwatermark(connection, EV_READ, 0, 2 * MOST_REQUEST_BYTES);
    }
    return connection;
}

static void free_body(const void *bytes, size_t length, void *body)
{
    (void)bytes;
    (void)length;
    free(body);
}

static enum http_status write_body(const struct http_server *server, struct evhttp_request *request,
                                   FILE *body, const char **content_type)
{
    const char *path = evhttp_uri_get_path(evhttp_request_get_evhttp_uri(request));
    if (evhttp_request_get_command(request) & (EVHTTP_REQ_GET | EVHTTP_REQ_HEAD))
        return server->answer(server->context, path ? path : "", body, content_type);
    evhttp_add_header(evhttp_request_get_output_headers(request), "Allow", "GET, HEAD");
    fputs("Only GET and HEAD are answered.\n", body);
    return STATUS_NOT_ALLOWED;
}

static void take_request(struct evhttp_request *request, void *server)
{
    const char *content_type = "text/plain; charset=utf-8";
    char *bytes = NULL;
    size_t length = 0;
    FILE *body = open_memstream(&bytes, &length);
    enum http_status status =
        body ? write_body(server, request, body, &content_type) : STATUS_FAILED;
    if (body && (ferror(body) | fclose(body)))
        status = STATUS_FAILED;
    struct evkeyvalq *headers = evhttp_request_get_output_headers(request);
    evhttp_add_header(headers, "Content-Type", content_type);
    evhttp_add_header(headers, "Cache-Control", "no-store");
    evhttp_add_header(headers, "X-Content-Type-Options", "nosniff");
    evhttp_add_header(headers, "Connection", "close");
    bool has_body =
        status != STATUS_FAILED && evhttp_request_get_command(request) != EVHTTP_REQ_HEAD;
    if (!has_body || evbuffer_add_reference(evhttp_request_get_output_buffer(request), bytes,
                                            length, free_body, bytes) != 0) {
        free(bytes);
        status = has_body ? STATUS_FAILED : status;
    }
    evhttp_send_reply(request, (int)status, NULL, NULL);
}

static void name_server(struct http_server *server, int fd)
{
    struct listen_address bound = {0};
    char host[INET6_ADDRSTRLEN] = "";
    getsockname(fd, &bound.any, &(socklen_t){sizeof bound});
    bool is_v6 = bound.any.sa_family == AF_INET6;
    inet_ntop(bound.any.sa_family, is_v6 ? (void *)&bound.v6.sin6_addr : (void *)&bound.v4.sin_addr,
              host, sizeof host);
    snprintf(server->url, sizeof server->url, is_v6 ? "http://[%s]:%hu" : "http://%s:%hu", host,
             ntohs(is_v6 ? bound.v6.sin6_port : bound.v4.sin_port));
}

struct http_server *http_server_start(struct event_base *base, const struct listen_address *address,
                                      http_answer_fn answer, void *context)
{
    struct evconnlistener *listener = evconnlistener_new_bind(
        base, NULL, NULL, LEV_OPT_CLOSE_ON_FREE | LEV_OPT_CLOSE_ON_EXEC | LEV_OPT_REUSEABLE, -1,
        &address->any,
        address->any.sa_family == AF_INET6 ? sizeof address->v6 : sizeof address->v4);
    if (!listener)
        return NULL;
    struct http_server *server = calloc(1, sizeof *server);
    if (!server || !(server->http = evhttp_new(base)) ||
        !evhttp_bind_listener(server->http, listener)) {
        evconnlistener_free(listener);
        http_server_stop(server);
        errno = ENOMEM;
        return NULL;
    }
    server->answer = answer;
    server->context = context;
    name_server(server, evconnlistener_get_fd(listener));
    evhttp_set_bevcb(server->http, make_connection, server);
    evhttp_set_gencb(server->http, take_request, server);
    evhttp_set_allowed_methods(server->http, EVERY_METHOD);
    evhttp_set_timeout(server->http, IDLE_S);
    evhttp_set_max_headers_size(server->http, MOST_REQUEST_BYTES);
    evhttp_set_max_body_size(server->http, 0);
    return server;
}

void http_server_stop(struct http_server *server)
{
    if (!server)
        return;
    if (server->http)
        evhttp_free(server->http);
    for (size_t i = 0; i < server->connection_count; i++)
        bufferevent_decref(server->connections[i]);
    free(server);
}

const char *http_server_url(const struct http_server *server)
{
    return server->url;
}
