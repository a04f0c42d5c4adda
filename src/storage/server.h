/*
 * server.h
 *		The options of servers and of user mappings.  The same code checks them when they are set
 *		and reads them when they are used.
 */
#ifndef HIVE_STORAGE_SERVER_H
#define HIVE_STORAGE_SERVER_H

#include "storage/location.h"

typedef struct HostPort
{
	const char *host;
	const char *port;
} HostPort;

typedef struct Server
{
	Oid oid;
	const char *name;
	const char *storage; /* the option */
	Scheme scheme;		 /* SCHEME_FILE, SCHEME_HDFS or SCHEME_S3 */
	List *endpoints;	 /* URLs without a trailing slash; several for NameNodes that stand by */

	/* Of a location that names none.  NULL if it is local, or if no option names a bucket. */
	const char *root;
	const char *warehouse; /* a path, or NULL */
	List *metastores;	   /* HostPorts, to be tried in turn */
	const char *region;
	const char *ca_file; /* NULL for the system's */
	int connect_timeout; /* milliseconds */
	int timeout;		 /* milliseconds in which a request must make progress */
	int retries;
	int connections; /* that one process may have requests on at once */
} Server;

/* Each is NULL if it is not set. */
typedef struct Credentials
{
	const char *user;
	const char *delegation_token;
	bool spnego;
	const char *access_key;
	const char *secret_key;
	const char *session_token;
} Credentials;

/* Is it a server of this wrapper? */
extern bool server_is_ours(Oid server);

extern Server *server_describe(Oid server);

/* All the Servers of this wrapper that are not local. */
extern List *server_list_remote(void);

/* From the role's user mapping, or else PUBLIC's.  False if there is neither. */
extern bool server_credentials(Oid server, Oid role, Credentials *credentials);

/* Has any user mapping an option that only a superuser may set? */
extern bool server_has_trusted_mapping(Oid server);

extern bool server_is_usable(Oid server, Oid role);

/* For the validator: they check the values, and that the current role may set them. */
extern void server_check_options(List *options);
extern void server_check_mapping(List *options);

#endif
