//! Connections, and the limits on their number, size and length.

use std::{
    convert::Infallible,
    io,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use http_body_util::{BodyExt, Full, LengthLimitError, Limited};
use hyper::{
    Request, Response, StatusCode,
    body::{Bytes, Incoming},
    server::conn::http1,
    service::service_fn,
};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::{net::TcpListener, task::JoinHandle, time::timeout};

use super::{Server, routes};

/// A further connection takes the place of the oldest that has shown no token, or else waits.
const MOST_CONNECTIONS: usize = 256;
const MOST_HEAD_BYTES: usize = 32 << 10;
const MOST_BODY_BYTES: usize = 64 << 10;

/// How long a client may take to send a request's head, and then its body.
const PATIENCE: Duration = Duration::from_secs(10);

/// A connection serves one request, and ends after this long whatever it is doing.
const LONGEST_CONNECTION: Duration = Duration::from_secs(120);

/// How long to wait after a failure to accept, such as running out of file handles.
const PAUSE: Duration = Duration::from_millis(100);

struct Connection {
    task: JoinHandle<()>,
    has_token: Arc<AtomicBool>,
}

pub fn serve(server: Server) -> io::Result<Infallible> {
    let listener = server.address.listener.try_clone()?;
    listener.set_nonblocking(true)?;
    let server = Arc::new(server);
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let listener = TcpListener::from_std(listener)?;
        let mut connections = Vec::new();
        loop {
            let Ok((stream, _)) = listener.accept().await else {
                tokio::time::sleep(PAUSE).await;
                continue;
            };
            make_room(&mut connections).await;
            let has_token = Arc::new(AtomicBool::new(false));
            let service = service_fn({
                let server = server.clone();
                let has_token = has_token.clone();
                move |request| respond(server.clone(), request, has_token.clone())
            });
            let connection = http1::Builder::new()
                .timer(TokioTimer::new())
                .header_read_timeout(PATIENCE)
                .max_buf_size(MOST_HEAD_BYTES)
                .keep_alive(false)
                .serve_connection(TokioIo::new(stream), service);
            // A client that breaks off concerns nobody else.
            let task = tokio::spawn(async move { drop(timeout(LONGEST_CONNECTION, connection).await) });
            connections.push(Connection { task, has_token });
        }
    })
}

/// Returns once there is room for one more connection, so that idle ones keep no labeller waiting.
async fn make_room(connections: &mut Vec<Connection>) {
    loop {
        // The connections get a turn first, in which to show their tokens.
        tokio::task::yield_now().await;
        connections.retain(|connection| !connection.task.is_finished());
        if connections.len() < MOST_CONNECTIONS {
            return;
        }
        match connections.iter().position(|connection| !connection.has_token.load(Ordering::Relaxed)) {
            Some(oldest) => connections.remove(oldest).task.abort(),
            None => tokio::time::sleep(PAUSE).await,
        }
    }
}

async fn respond(
    server: Arc<Server>,
    request: Request<Incoming>,
    has_token: Arc<AtomicBool>,
) -> Result<Response<Full<Bytes>>, Infallible> {
    let (head, body) = request.into_parts();
    let visit = routes::admit(&server, &head);
    has_token.store(visit.is_ok(), Ordering::Relaxed);
    let response = match timeout(PATIENCE, Limited::new(body, MOST_BODY_BYTES).collect()).await {
        Ok(Ok(body)) => {
            // The work goes on if the connection drops, so a label is never half saved.
            let work = tokio::task::spawn_blocking(move || match visit {
                Ok(visit) => routes::respond(&server, &visit, &body.to_bytes()),
                Err(why) => routes::refusal(StatusCode::FORBIDDEN, why),
            });
            work.await.unwrap_or_else(|_| {
                routes::refusal(StatusCode::INTERNAL_SERVER_ERROR, "quis broke. Report this as a bug.")
            })
        }
        Ok(Err(cause)) if cause.is::<LengthLimitError>() => {
            routes::refusal(StatusCode::PAYLOAD_TOO_LARGE, "The request is over 64 KiB. Shorten the note.")
        }
        Ok(Err(_)) | Err(_) => routes::refusal(StatusCode::REQUEST_TIMEOUT, "The request did not arrive whole."),
    };
    Ok(response.map(Full::from))
}
