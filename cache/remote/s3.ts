// Credentials come from the environment and the shared AWS files. No metadata service is ever asked.
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import aws4 from "aws4";
import { parse } from "ini";
import { digestOf } from "../digest.ts";
import type { Environment } from "../settings.ts";
import type { Endpoint } from "./endpoint.ts";
import { RemoteFault } from "./fault.ts";

type Profile = Readonly<Record<string, string | undefined>>;

const EXPORT_THEM = 'eval "$(aws configure export-credentials --format env)"';
const INDIRECT_CREDENTIALS = ["sso_session", "sso_start_url", "role_arn", "credential_process"];

export function s3Endpoint(location: URL, env: Environment): Endpoint {
  const profile = profileOf(env);
  const region = env.AWS_REGION || env.AWS_DEFAULT_REGION || profile?.region || "us-east-1";
  const chosen = env.AWS_ENDPOINT_URL_S3 || env.AWS_ENDPOINT_URL;
  // Going on would send requests to Amazon that were meant for another host.
  if (!chosen && profile?.services)
    throw new RemoteFault("a profile's services section is not read. Set AWS_ENDPOINT_URL_S3");
  const bucket = bucketUrl(location.hostname, region, chosen || profile?.endpoint_url);
  const credentials = credentialsOf(env, profile);
  // The signer would read a bare + as a space.
  const prefix = location.pathname
    .replaceAll("+", "%2B")
    .split("/")
    .filter((segment) => segment !== "");
  return {
    address(method, object, body) {
      const url = new URL(`${bucket}/${[...prefix, object].join("/")}`);
      if (!credentials) return { url, headers: {} };
      const headers = { "X-Amz-Content-Sha256": digestOf(body ?? "") };
      const signed = aws4.sign(
        { service: "s3", region, method, host: url.host, path: url.pathname, headers },
        credentials,
      );
      return { url, headers: signed.headers ?? {} };
    },
    whenRefused: credentials
      ? "Check the AWS credentials, and that they allow s3:GetObject, s3:ListBucket and, to upload, s3:PutObject"
      : `No AWS credentials were found. Set AWS_PROFILE, or run ${EXPORT_THEM}`,
  };
}

function bucketUrl(bucket: string, region: string, custom: string | undefined): string {
  if (custom) {
    const url = URL.parse(custom);
    if (url && /^https?:$/.test(url.protocol)) return `${url.origin}${url.pathname.replace(/\/+$/, "")}/${bucket}`;
    throw new RemoteFault("the AWS endpoint must be a URL that starts with https:// or http://");
  }
  if (!/^[a-z0-9-]+$/.test(region)) throw new RemoteFault("the AWS region must be a name such as eu-west-1");
  const host = `s3.${region}.amazonaws.com${region.startsWith("cn-") ? ".cn" : ""}`;
  // Amazon's certificate does not cover a bucket name with a dot in it.
  return bucket.includes(".") ? `https://${host}/${bucket}` : `https://${bucket}.${host}`;
}

function credentialsOf(env: Environment, profile: Profile | undefined): aws4.Credentials | undefined {
  const [accessKeyId, secretAccessKey, sessionToken] = env.AWS_ACCESS_KEY_ID
    ? [env.AWS_ACCESS_KEY_ID, env.AWS_SECRET_ACCESS_KEY, env.AWS_SESSION_TOKEN]
    : [profile?.aws_access_key_id, profile?.aws_secret_access_key, profile?.aws_session_token];
  if (accessKeyId && secretAccessKey) return { accessKeyId, secretAccessKey, ...(sessionToken && { sessionToken }) };
  if (accessKeyId) throw new RemoteFault("the AWS access key has no secret key beside it");
  if (env.AWS_PROFILE && !profile) throw new RemoteFault(`there is no AWS profile "${env.AWS_PROFILE}"`);
  if (INDIRECT_CREDENTIALS.some((key) => profile?.[key])) {
    throw new RemoteFault(`the AWS profile holds no keys of its own. First run ${EXPORT_THEM}`);
  }
  return undefined;
}

function profileOf(env: Environment): Profile | undefined {
  const name = env.AWS_PROFILE || "default";
  const folder = join(env.HOME || homedir(), ".aws");
  const config = sectionOf(
    env.AWS_CONFIG_FILE || join(folder, "config"),
    name === "default" ? name : `profile ${name}`,
  );
  const keys = sectionOf(env.AWS_SHARED_CREDENTIALS_FILE || join(folder, "credentials"), name);
  return (config ?? keys) && { ...config, ...keys };
}

function sectionOf(file: string, name: string): Profile | undefined {
  try {
    // To the parser, a dot in a section's name means nesting.
    return name
      .split(".")
      .reduce((section, part) => section?.[part], parse(new TextDecoder().decode(readFileSync(file))));
  } catch {
    return undefined;
  }
}
