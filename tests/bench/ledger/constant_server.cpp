// cpp-httplib at its best, with a reply the size of a board's: the baseline for the node's reads.

#include <httplib.h>

int main(int argc, char** argv) try {
  if (argc != 2) return 2;
  const std::string body(400, '0');
  httplib::Server server;
  server.new_task_queue = [] { return new httplib::ThreadPool(80); };
  server.set_tcp_nodelay(true);
  server.set_keep_alive_max_count(1'000'000);
  server.Get("/", [&](const httplib::Request&, httplib::Response& reply) {
    reply.set_content(body, "application/json");
  });
  return server.listen("127.0.0.1", std::stoi(argv[1])) ? 0 : 1;
} catch (...) {
  return 1;
}
