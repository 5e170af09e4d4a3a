import express from 'express';

const app = express();

// TODO: take the currency from the request
app.get('/price', (_request, response) => response.json({ price: 10 }));

// TODO: count what is in the store
app.get('/stock', (_request, response) => response.sendStatus(204));

app.listen(process.env.PORT, '127.0.0.1');
