/*
 * http_library.h
 *		libcurl, loaded when it is first called.  Include this in place of its header.
 *
 * It needs some thirty other libraries.  To load them with the extension would take each session and
 * each parallel worker ten milliseconds, although most read only local files.
 */
#ifndef HIVE_STORAGE_HTTP_LIBRARY_H
#define HIVE_STORAGE_HTTP_LIBRARY_H

#include <curl/curl.h>

#undef curl_easy_getinfo
#undef curl_easy_setopt
#undef curl_multi_setopt

/* The first call in a process raises an error if the library is not installed. */
extern void *http_library_function(const char *name, void **cache);

#define HTTP_LIBRARY(name) \
	({ \
		static void *cache; \
		(__typeof__(&(name))) http_library_function(#name, &cache); \
	})

#define curl_easy_cleanup HTTP_LIBRARY(curl_easy_cleanup)
#define curl_easy_getinfo HTTP_LIBRARY(curl_easy_getinfo)
#define curl_easy_init HTTP_LIBRARY(curl_easy_init)
#define curl_easy_pause HTTP_LIBRARY(curl_easy_pause)
#define curl_easy_setopt HTTP_LIBRARY(curl_easy_setopt)
#define curl_easy_strerror HTTP_LIBRARY(curl_easy_strerror)
#define curl_free HTTP_LIBRARY(curl_free)
#define curl_getdate HTTP_LIBRARY(curl_getdate)
#define curl_global_init HTTP_LIBRARY(curl_global_init)
#define curl_multi_add_handle HTTP_LIBRARY(curl_multi_add_handle)
#define curl_multi_info_read HTTP_LIBRARY(curl_multi_info_read)
#define curl_multi_init HTTP_LIBRARY(curl_multi_init)
#define curl_multi_remove_handle HTTP_LIBRARY(curl_multi_remove_handle)
#define curl_multi_setopt HTTP_LIBRARY(curl_multi_setopt)
#define curl_multi_socket_action HTTP_LIBRARY(curl_multi_socket_action)
#define curl_multi_timeout HTTP_LIBRARY(curl_multi_timeout)
#define curl_slist_append HTTP_LIBRARY(curl_slist_append)
#define curl_slist_free_all HTTP_LIBRARY(curl_slist_free_all)
#define curl_url HTTP_LIBRARY(curl_url)
#define curl_url_cleanup HTTP_LIBRARY(curl_url_cleanup)
#define curl_url_get HTTP_LIBRARY(curl_url_get)
#define curl_url_set HTTP_LIBRARY(curl_url_set)

#endif
