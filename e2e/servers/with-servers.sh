#!/usr/bin/env bash
# Runs a command beside a real nginx and a real S3 server, both on loopback:
#   e2e/servers/with-servers.sh npm test
# Tests find them through SKILLKILN_TEST_NGINX and SKILLKILN_TEST_S3, and skip them when those are not set.
set -euo pipefail

[ $# -gt 0 ] || { echo "usage: $0 command [argument...]" >&2; exit 2; }
tools="${SKILLKILN_TEST_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/skillkiln-test-tools}"
PATH="$PATH:/usr/sbin:$tools/nginx/usr/sbin"

# Unpacked, not installed: that needs no root, and starts no service on port 80.
if ! command -v nginx > /dev/null; then
  mkdir -p "$tools/nginx"
  (
    cd "$tools/nginx"
    apt-get download -qq nginx || { apt-get update -qq && apt-get download -qq nginx; }
    dpkg-deb --extract nginx_*.deb .
    rm nginx_*.deb
  )
fi

# Debian 12's rclone is too old to serve S3.
rclone=rclone
if ! rclone serve s3 --help 2> /dev/null | grep -- --auth-key > /dev/null; then
  rclone="$tools/rclone/bin/rclone"
  [ -x "$rclone" ] || micromamba create --quiet --yes --prefix "$tools/rclone" --override-channels --channel conda-forge rclone
fi

dir=$(mktemp -d)
pids=()
stop() {
  for pid in "${pids[@]}"; do kill "$pid" 2> /dev/null && wait "$pid" || true; done
  rm -rf "$dir"
}
trap stop EXIT
mkdir -p "$dir/nginx/data" "$dir/nginx/tmp" "$dir/s3/bucket"

read -r nginx_port s3_port < <(node -e '
  const servers = [0, 1].map(() => require("node:net").createServer().listen(0, "127.0.0.1"));
  servers[1].on("listening", () => {
    console.log(servers.map((server) => server.address().port).join(" "));
    for (const server of servers) server.close();
  });')

cat > "$dir/nginx/nginx.conf" << CONF
daemon off; pid nginx.pid; error_log stderr crit;
$([ "$(id -u)" != 0 ] || echo "user root;")
events {}
http {
  access_log off;
  client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp; uwsgi_temp_path tmp; scgi_temp_path tmp;
  server {
    listen 127.0.0.1:$nginx_port;
    root data;
    dav_methods PUT;
    create_full_put_path on;
    client_max_body_size 256m;
    if (\$http_authorization != "Bearer test-token") { return 401; }
  }
}
CONF
nginx -e stderr -p "$dir/nginx" -c nginx.conf > "$dir/nginx.log" 2>&1 &
pids+=($!)
"$rclone" serve s3 --config /dev/null --cache-dir "$dir/s3-cache" --addr "127.0.0.1:$s3_port" \
  --auth-key test-key,test-secret "$dir/s3" > "$dir/s3.log" 2>&1 &
pids+=($!)

await() {
  for _ in $(seq 300); do
    kill -0 "$3" 2> /dev/null || break
    (: < "/dev/tcp/127.0.0.1/$2") 2> /dev/null && return
    sleep 0.1
  done
  echo "$1 did not start:" >&2
  cat "$dir/$1.log" >&2
  exit 1
}
await nginx "$nginx_port" "${pids[0]}"
await s3 "$s3_port" "${pids[1]}"

SKILLKILN_TEST_NGINX="http://127.0.0.1:$nginx_port" SKILLKILN_TEST_S3="http://127.0.0.1:$s3_port" "$@"
