//! Connections, and the limits on their number, size and length.

use std::{convert::Infallible, io, sync::Arc, time::Duration};

use http_body_util::{BodyExt, Full, LengthLimitError, Limited};
use hyper::{
    Request, Response, StatusCode,
    body::{Bytes, Incoming},
    server::conn::http1,
    service::service_fn,
};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::{net::TcpListener, sync::Semaphore, time::timeout};

use super::{Server, routes};

/// Further connections wait for one of these to end.
const MOST_CONNECTIONS: usize = 256;
const MOST_HEAD_BYTES: usize = 32 << 10;
const MOST_BODY_BYTES: usize = 64 << 10;

/// How long a client may take to send a request's head, and then its body.
const PATIENCE: Duration = Duration::from_secs(10);

/// A connection serves one request, and ends after this long whatever it is doing.
const LONGEST_CONNECTION: Duration = Duration::from_secs(120);

/// How long to wait after a failure to accept, such as running out of file handles.
const PAUSE: Duration = Duration::from_millis(100);

pub fn serve(server: Server) -> io::Result<Infallible> {
    let listener = server.address.listener.try_clone()?;
    listener.set_nonblocking(true)?;
    let (server, places) = (Arc::new(server), Arc::new(Semaphore::new(MOST_CONNECTIONS)));
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let listener = TcpListener::from_std(listener)?;
        loop {
            let place = places.clone().acquire_owned().await.map_err(io::Error::other)?;
            let Ok((stream, _)) = listener.accept().await else {
                tokio::time::sleep(PAUSE).await;
                continue;
            };
            let server = server.clone();
            let connection = http1::Builder::new()
                .timer(TokioTimer::new())
                .header_read_timeout(PATIENCE)
                .max_buf_size(MOST_HEAD_BYTES)
                .keep_alive(false)
                .serve_connection(TokioIo::new(stream), service_fn(move |request| respond(server.clone(), request)));
            tokio::spawn(async move {
                // A client that breaks off concerns nobody else.
                let _ = timeout(LONGEST_CONNECTION, connection).await;
                drop(place);
            });
        }
    })
}

async fn respond(server: Arc<Server>, request: Request<Incoming>) -> Result<Response<Full<Bytes>>, Infallible> {
    let (head, body) = request.into_parts();
    let response = match timeout(PATIENCE, Limited::new(body, MOST_BODY_BYTES).collect()).await {
        Ok(Ok(body)) => {
            // The work goes on if the connection drops, so a label is never half saved.
            let work = tokio::task::spawn_blocking(move || routes::respond(&server, &head, &body.to_bytes()));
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
